import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { isPublished, publish } from '../../src/distill/publish';
import { runQueue } from '../../src/distill/runner/run';
import { applyChanges } from '../../src/notes/apply';
import { notesState } from '../../src/notes/note-cache';
import { updateIndex } from '../../src/recall/update-index';
import { isRefreshed, refreshVault } from '../../src/setup/refresh';
import { shelf } from '../notes/support';
import { addSlice, numbers, queueBox } from './queue-support';

async function published() {
  const box = await queueBox();
  const note = box.note('Staging port', 'It is 8080.');
  addSlice(box, 1);
  await runQueue(box.book());
  return { box, note };
}

it('leaves the notes alone after a background run that learns nothing', async () => {
  const { box } = await published();
  const revision = () => fs.readFileSync(notesState(box.book(), 'revision'), 'utf8');
  const before = revision();
  box.api.answer = () => '{"lessons":[]}';
  addSlice(box, 2);
  expect((await runQueue(box.book())).outcomes).toHaveLength(1);
  expect([revision(), await isRefreshed(box.book())]).toEqual([before, true]);
});

it.each([
  ['a new note', ({ box }) => box.note('Another', 'Zebra.')],
  ['text typed into a digest', ({ box }) => fs.appendFileSync(`${box.folder}/knowledge.md`, 'Zebra.\n')],
  [
    'an edit that the index has taken',
    ({ box, note }) => (fs.appendFileSync(note, 'Zebra.\n'), updateIndex(box.book())),
  ],
])('has a background run follow %s', async (_, change) => {
  const vault = await published();
  await change(vault);
  await runQueue(vault.box.book());
  expect(vault.box.read('knowledge.md')).toMatch(/Zebra.* \^/);
  expect(isPublished(vault.box.book())).toBe(true);
});

it('finds an edit that nobody has noticed when asked to look', async () => {
  const { box, note } = await published();
  fs.appendFileSync(note, 'Zebra.\n');
  expect(await isRefreshed(box.book())).toBe(false);
  await refreshVault(box.book());
  expect(await isRefreshed(box.book())).toBe(true);
});

it('counts a repeat of a note that was moved, and indexes one that has just arrived, in a vault too large to list twice', async () => {
  const { box, library, learn, move, evidence } = await shelf();
  const lesson = await learn('Moved');
  for (const number of numbers(1000)) box.note(`Note ${number}`, 'Text.');
  await library.refresh();
  vi.spyOn(library, 'isRecent', 'get').mockReturnValue(true);

  move(lesson.path, 'notes/Elsewhere.md');
  expect(await applyChanges(library, [{ type: 'repeat', lesson, evidence: evidence() }])).toMatchObject([{ seen: 2 }]);

  await sleep(20);
  box.note('Zebra', 'Text.');
  await publish(library);
  expect(await updateIndex(box.book())).toEqual({ notes: 1002, read: 0 });
});
