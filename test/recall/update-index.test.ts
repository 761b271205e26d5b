import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { syntheticNote, writeSyntheticNotes } from '../../bench/synthetic-notes';
import { indexFolder } from '../../src/recall/index/store';
import { openIndex } from '../../src/recall/note-index';
import { indexed } from './index-support';

test('an edit, a rename and a deletion each apply', async () => {
  const { box, search, update } = await indexed([['Kestrel', 'Port 5433.']]);
  const file = box.note('Kestrel', 'Socket only.');
  await update();
  expect([search('5433'), search('socket')]).toEqual([[], ['Kestrel']]);

  fs.renameSync(file, path.join(box.folder, 'notes/Moved.md'));
  await update();
  expect(search('socket')).toEqual(['Kestrel']);

  fs.rmSync(path.join(box.folder, 'notes/Moved.md'));
  await update();
  expect(search('socket')).toEqual([]);
});

test('a folder that was moved in or out brings or takes its notes', async () => {
  const { box, search, update } = await indexed([['Kestrel', 'Text.', {}, 'old/deep/Kestrel']]);
  fs.renameSync(path.join(box.folder, 'notes/old'), path.join(box.folder, 'aside'));
  await update();
  expect(search('kestrel')).toEqual([]);
  fs.renameSync(path.join(box.folder, 'aside'), path.join(box.folder, 'notes/new'));
  await update();
  expect(search('kestrel')).toEqual(['Kestrel']);
});

test('one edited note is the only one read, and the large segment is left as it is', async () => {
  const { box, vaultFolder, update } = await indexed();
  writeSyntheticNotes(box.folder, 300);
  await update();
  const before = fs.readdirSync(indexFolder(vaultFolder));
  fs.appendFileSync(path.join(box.folder, syntheticNote(5).path), 'More.');
  expect(await update()).toBe(1);
  expect(fs.readdirSync(indexFolder(vaultFolder))).toEqual(expect.arrayContaining(before));
  expect(await update()).toBe(0);
});

test('many single edits leave few segments', async () => {
  const { box, vaultFolder, update } = await indexed();
  for (let number = 0; number < 60; number++) {
    box.note(`Note ${number}`, 'Text.');
    await update();
  }
  expect(fs.readdirSync(indexFolder(vaultFolder)).length).toBeLessThanOrEqual(5);
});

test('notices a new note in a folder that was empty, and an edit of a hit', async () => {
  const { box, using, place, update } = await indexed([['Kestrel', 'Text.']]);
  const empty = path.join(box.folder, 'notes/empty');
  fs.mkdirSync(empty);
  fs.utimesSync(empty, 1, 1);
  await update();
  const state = () => using((index) => [index.isStale(), index.isCurrent(index.search('kestrel', place, 1)[0])]);
  expect(state()).toEqual([false, true]);
  box.note('Kestrel', 'Longer text.');
  box.note('Osprey', 'Text.', {}, 'empty/Osprey');
  expect(state()).toEqual([true, false]);
});

test('a copy is left out while its original is there, and takes over when that goes', async () => {
  const { box, search, update } = await indexed([['Kestrel', 'Port 5433.', { id: 'k1' }]]);
  box.note('Kestrel', 'Port 6543.', { id: 'k1' }, 'Kestrel 2');
  await update();
  expect([search('5433'), search('6543')]).toEqual([['Kestrel'], []]);
  fs.rmSync(path.join(box.folder, 'notes/Kestrel.md'));
  await update();
  expect([search('5433'), search('6543')]).toEqual([[], ['Kestrel']]);
});

test('updates that run at once lose nothing', async () => {
  const { box, search, update } = await indexed();
  const names = Array.from({ length: 8 }, (_, number) => `Kestrel ${number}`);
  for (const name of names) box.note(name, 'Text.');
  await Promise.all(names.map(() => update()));
  expect(search('kestrel').sort()).toEqual(names);
});

test('an interrupted update and an unmounted vault both leave the index whole', async () => {
  const { box, search, update } = await indexed([['Kestrel', 'Text.']]);
  await expect(update({ rebuild: true, signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
  fs.renameSync(box.vault, `${box.vault} away`);
  await expect(update()).rejects.toMatchObject({ code: 'vault-missing' });
  expect(search('kestrel')).toEqual(['Kestrel']);
});

test('any series of edits ranks as a rebuild does', async () => {
  const { box, search, update } = await indexed();
  const words = ['kestrel', 'osprey', 'heron', 'plover'];
  const step = fc.record({ number: fc.nat(8), text: fc.option(fc.array(fc.constantFrom(...words)), { freq: 3 }) });
  let edits = 0;
  const property = fc.asyncProperty(fc.array(step, { maxLength: 8 }), async (steps) => {
    for (const { number, text } of steps) {
      const file = box.note(`Note ${number}`, `${text?.join(' ')}${' filler'.repeat(number * 3)}`);
      if (text) fs.utimesSync(file, ++edits, edits);
      else fs.rmSync(file);
      await update();
    }
    const incremental = search(words.join(' '));
    await update({ rebuild: true });
    expect(incremental).toEqual(search(words.join(' ')));
  });
  await fc.assert(property, { seed: 2, numRuns: 25 });
});

test('a damaged index gives the right answer or none, and the next update repairs it', async () => {
  const { vaultFolder, place, search, update } = await indexed([
    ['Kestrel', 'Port 5433.'],
    ['Osprey', 'A kestrel too.'],
  ]);
  const ask = (index) => index.search('kestrel osprey port', place, 5);
  const damage = fc.record({
    file: fc.nat(1),
    at: fc.nat(),
    bit: fc.nat(7),
    how: fc.constantFrom('flip', 'cut', 'zero'),
  });
  let detected = 0;

  const property = fc.asyncProperty(damage, async ({ file, at, bit, how }) => {
    await update({ rebuild: true });
    const sound = openIndex(vaultFolder);
    const expected = ask(sound);
    sound.close();
    const target = path.join(
      indexFolder(vaultFolder),
      fs.readdirSync(indexFolder(vaultFolder)).sort((a, b) => a.length - b.length)[file],
    );
    const bytes = fs.readFileSync(target);
    const position = at % bytes.length;
    if (how === 'flip') bytes[position] ^= 1 << bit;
    if (how === 'zero') bytes.fill(0, position);
    fs.writeFileSync(target, how === 'cut' ? bytes.subarray(0, position) : bytes);

    const index = openIndex(vaultFolder);
    try {
      if (index) expect(ask(index)).toEqual(expected);
      else detected++;
    } catch (error) {
      expect(error).toMatchObject({ code: 'index-damaged' });
      detected++;
    } finally {
      index?.close();
    }
    await update();
    expect(search('kestrel osprey port')).toEqual(expected.map(({ title }) => title));
  });
  await fc.assert(property, { seed: 3, numRuns: 150 });
  expect(detected).toBeGreaterThan(75);
});
