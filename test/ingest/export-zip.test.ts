import fs from 'node:fs';
import path from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { importPaths } from '../../src/ingest/import';
import { chatGpt, rawBox, SECRET } from './samples';

const zip = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(files).map(([name, value]) => [
          name,
          strToU8(typeof value === 'string' ? value : JSON.stringify(value)),
        ]),
      ),
    ),
  );
const chat = (id, ...more) => chatGpt(id, [`Question ${id}`, `Answer ${id}`, ...more]);
const claude = (id) => ({ uuid: id, name: id, chat_messages: [{ sender: 'human', text: `Question ${id}` }] });
const SHARDS = {
  'chat.html': '<html>',
  'conversations-000.json': [chat('a'), chat('b', `My token is ${SECRET}`)],
  'conversations-001.json': [chat('c')],
  'shared_conversations.json': [{ id: 'x' }],
  '__MACOSX/._conversations-000.json': '\0\0',
};
const manifest = (...names) => ({
  data_files: names.map((filename) => ({
    category: filename.split('-')[0],
    filename,
    export_url: 'https://example.com/once',
  })),
});
const questions = (box) =>
  box
    .list('raw')
    .filter((file) => file.endsWith('.md'))
    .flatMap((file) => [...new Set(box.read(file).match(/Question \w/g))])
    .sort();

test("imports every numbered file of ChatGPT's zip, redacted, and nothing twice", async () => {
  const box = await rawBox();
  const file = box.write('in/3f2a-2026-04-09.zip', zip(SHARDS));
  const { code, stdout, stderr } = await box.cli(['import', file]);
  expect([code, stdout, stderr]).toEqual([0, expect.stringContaining('Added 3'), expect.stringContaining('secret')]);
  expect(questions(box)).toEqual(['Question a', 'Question b', 'Question c']);
  expect(box.list('raw').map(box.read).join()).not.toContain(SECRET);
  expect((await box.cli(['import', file])).stdout).toContain('3 had nothing new');
});

test("follows claude.ai's manifest to the newest downloads beside it, and names those that are missing", async () => {
  const box = await rawBox();
  const file = box.write(
    'in/manifest-9d86.json',
    manifest('projects-000.zip', 'conversations-000.zip', 'conversations-001.zip'),
  );
  fs.utimesSync(box.write('in/conversations-000.zip', zip({ 'conversations.json': [claude('o')] })), 1, 1);
  box.write('in/conversations-000 (1).zip', zip({ 'conversations.json': [claude('a')] }));
  const partly = await box.cli(['import', file]);
  expect(partly).toMatchObject({ code: 1, stderr: expect.stringContaining('save conversations-001.zip in') });
  expect(partly.stderr).not.toContain('example.com');

  box.write('in/conversations-001.zip', zip({ 'conversations.json': [claude('b')] }));
  const other = box.write('in/projects-000.zip', zip({ 'projects/1.json': {} }));
  expect(await box.cli(['import', file, other])).toMatchObject({ code: 0, stderr: '' });
  expect(questions(box)).toEqual(['Question a', 'Question b']);
});

test('a dropped zip is forecast without writing, and imported once by a run', async () => {
  const box = await rawBox();
  box.drop('shop/export.zip', zip(SHARDS));
  const forecast = (await box.scan()).sources.map(({ hash }) => hash).sort();
  expect(questions(box)).toEqual([]);

  const { sources, secrets } = await box.scan({ complete: true });
  expect(sources.map(({ hash }) => hash).sort()).toEqual(forecast);
  expect(sources.map(({ project }) => project)).toEqual(['shop', 'shop', 'shop']);
  expect(secrets).toEqual(['raw/shop/export.zip']);

  fs.rmSync(path.join(box.folder, sources[0].path));
  const cache = path.join(box.machine().home, 'raw.jsonl');
  fs.writeFileSync(cache, fs.readFileSync(cache, 'utf8').replace('"build":"', '"build":"older'));
  expect((await box.scan({ complete: true })).sources).toHaveLength(2);
});

test('a dropped manifest stops complaining once its zip has arrived', async () => {
  const box = await rawBox();
  box.drop('manifest.json', manifest('conversations-000.zip', 'memories-000.zip'));
  expect((await box.scan({ complete: true })).unreadable).toMatchObject([{ code: 'not-downloaded' }]);
  box.drop('conversations-000.zip', zip({ 'conversations.json': [claude('a')] }));
  box.drop('memories-000.zip', zip({ 'memories/1.json': {} }));
  expect((await box.scan({ complete: true })).unreadable).toEqual([]);
  expect(questions(box)).toEqual(['Question a']);
});

/** Changes the size that the zip's directory declares for each file. */
function declaring(size, files) {
  const bytes = zip(files);
  for (let at = 0; (at = bytes.indexOf('PK\x01\x02', at + 1)) > 0;) bytes.writeUInt32LE(size, at + 24);
  return bytes;
}

test.each([
  ['is cut off', zip(SHARDS).subarray(0, 300), /Download it again/, 0],
  ['holds other files', zip({ 'notes.md': 'Hello' }), /not an export/, 0],
  ['wraps the export', zip({ 'Activity/Conversations_1-chatgpt-0001.zip': '' }), /use Activity\/Conversations_1/, 0],
  ['unpacks past the limit', declaring(3 * 2 ** 30, SHARDS), /limit of 4096 MB/, 0],
  ['unpacks to more than it says', declaring(10, SHARDS), /damaged/, 0],
  ['has one damaged file', zip({ ...SHARDS, 'conversations-000.json': '[{"a":' }), /middle of its JSON/, 1],
])('says why when a zip %s', async (_, bytes, cause, count) => {
  const box = await rawBox();
  const { unreadable, written } = await importPaths(box.vaultFolder(), [box.write('in/export.zip', bytes)]);
  expect(unreadable).toMatchObject([{ reason: expect.stringMatching(cause) }]);
  expect(written).toHaveLength(count);
});

test('expands ~ and wildcards itself, and takes brackets as they are', async () => {
  const box = await rawBox();
  box.write('home/docs [old]/one (1).md', 'Question a');
  box.write('home/docs [old]/two.txt', 'Question x');
  box.write('home/docs [old]/deeper/three (1).md', 'Question y');
  box.write('home/p/1/kept/four.md', 'Question b');
  box.write('project/five.md', 'Question c');
  expect(await box.cli(['import', '~/docs [old]/* (1).md', '~/p/*/kept', '*.md'])).toMatchObject({ code: 0 });
  expect(questions(box)).toEqual(['Question a', 'Question b', 'Question c']);
  expect(await box.cli(['import', '*.md', '*.pdf'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('*.pdf'),
  });
});
