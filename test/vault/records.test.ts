import fs from 'node:fs';
import { expect, it } from 'vitest';
import { appendRecord, eraseRecords, readRecords } from '../../src/vault/records';
import { scratch } from '../support/scratch';

it('stores any text without live markup, and reads it back', async () => {
  const box = await scratch();
  const title = '`x` <% run %> @~/.env\n- next';
  appendRecord(box.vaultFolder(), 'lessons', { event: 'deleted', title });
  expect(box.read(box.list('records')[0])).toMatch(/^\n- `[^`<@\n]+`$/);
  expect(readRecords(box.vaultFolder(), 'lessons')).toMatchObject([{ event: 'deleted', title }]);
});

it('counts a line once when sync has copied its file', async () => {
  const box = await scratch();
  appendRecord(box.vaultFolder(), 'lessons', { event: 'deleted' });
  const text = box.read(box.list('records')[0]);
  box.write(`${box.folder}/records/lessons/a (Conflicted copy).md`, `${text}\r\n- \`{"at":"20`);
  expect(readRecords(box.vaultFolder(), 'lessons')).toHaveLength(1);
});

it('does not create a vault that has gone', async () => {
  const box = await scratch();
  const vaultFolder = box.vaultFolder();
  fs.rmSync(box.vault, { recursive: true });
  expect(() => appendRecord(vaultFolder, 'lessons', { event: 'deleted' })).toThrow('is not there');
  await expect(vaultFolder.writer.update('notes/a.md', () => 'text')).rejects.toThrow('is not there');
  expect(fs.existsSync(box.vault)).toBe(false);
});

it("refuses a newer release's records, and neither reads nor erases them", async () => {
  const box = await scratch();
  const text = '- `{"at":"2030-01-01T00:00:00Z","device":"b","format":2,"event":"deleted"}`\n';
  box.write(`${box.folder}/records/lessons/b-2030-01.md`, text);
  const refusal = 'records/lessons/b-2030-01.md was written by a newer Casebook';
  expect(() => readRecords(box.vaultFolder(), 'lessons')).toThrow(refusal);
  await expect(eraseRecords(box.vaultFolder(), 'lessons', () => true)).rejects.toThrow(refusal);
  expect(box.read('records/lessons/b-2030-01.md')).toBe(text);
});
