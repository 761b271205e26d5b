import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { openNoteStore } from '../../../src/notes/note-store';
import { indexFolder } from '../../../src/recall/index/store';
import { cachePath } from '../../../src/machine/machine';
import { NoteVectors, refreshVectors } from '../../../src/recall/embeddings/note-vectors';
import { eraseProject } from '../../../src/setup/forget';
import { filesUnder } from '../../support/sandbox';
import { indexed } from '../index-support';

async function embedded() {
  const vault = await indexed([
    ['Kestrel', 'One.'],
    ['Osprey', 'Two.'],
  ]);
  const { vaultFolder } = vault;
  const embed = vi.fn(async () => new Int8Array(384).fill(13));
  async function refresh(model = 'english') {
    vaultFolder.machine.config.embeddings = model;
    embed.mockClear();
    await refreshVectors(vaultFolder, { embed });
    return embed.mock.calls.map(([text]) => text);
  }
  await refresh();
  return { ...vault, refresh, file: filesUnder(cachePath(vaultFolder.machine, 'vectors'))[0] };
}

test('embeds a text once for each model, whatever becomes of the index', async () => {
  const { box, update, refresh } = await embedded();
  box.note('Osprey', 'Edited.');
  await update({ rebuild: true });
  expect(await refresh()).toEqual(['Osprey\nEdited.']);
  expect(await refresh('multilingual')).toHaveLength(2);
});

test('prunes the vector of a lesson that is gone', async () => {
  const { box, update, refresh, file } = await embedded();
  const { size } = fs.statSync(file);
  box.note('Osprey', 'Two.', { status: 'retired' });
  await update();
  await refresh();
  expect(fs.statSync(file).size).toBe(size / 2);
});

test("erases a forgotten project's vectors, with what another model or release has left", async () => {
  const { box, vaultFolder, update, refresh, file } = await embedded();
  const { size } = fs.statSync(file);
  box.note('Heron', 'Three.', { project: 'example.com/shop' });
  await update();
  await refresh('multilingual');
  await refresh();
  const olderIndex = box.write(`${indexFolder(vaultFolder).replace(/\w+$/, 'older')}/a.segment`, 'Heron');

  const noteStore = await openNoteStore({ ...box.vaultFolder(), machine: vaultFolder.machine });
  await eraseProject(noteStore, { name: 'example.com/shop', keys: ['example.com/shop'] });
  expect(filesUnder(cachePath(vaultFolder.machine, 'vectors'))).toEqual([file]);
  expect([fs.statSync(file).size, fs.existsSync(olderIndex)]).toEqual([size, false]);
});

test('erases them too if the project is forgotten while they are being made', async () => {
  const { box, vaultFolder, update, file } = await embedded();
  const { size } = fs.statSync(file);
  box.note('Heron', 'Three.', { project: 'example.com/shop' });
  await update();
  const noteStore = await openNoteStore({ ...box.vaultFolder(), machine: vaultFolder.machine });
  async function embed() {
    await eraseProject(noteStore, { name: 'example.com/shop', keys: ['example.com/shop'] });
    return new Int8Array(384).fill(13);
  }
  await refreshVectors(vaultFolder, { embed });
  expect(noteStore.lessons).toHaveLength(2);
  expect(fs.statSync(file).size).toBe(size);
});

test.each([
  ['torn', (bytes) => bytes.subarray(0, -100)],
  ['damaged', (bytes) => bytes.fill(0, bytes.length - 200)],
])('embeds again only the vector that was %s', async (_, spoil) => {
  const { vaultFolder, refresh, file } = await embedded();
  fs.writeFileSync(file, spoil(fs.readFileSync(file)));
  expect(await refresh()).toHaveLength(1);
  expect(new NoteVectors(vaultFolder).follow().missing).toBe(0);
});
