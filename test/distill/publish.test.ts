import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { isPublished, publish } from '../../src/distill/publish';
import { runQueue } from '../../src/distill/runner/run';
import { applyChanges } from '../../src/notes/apply';
import { openNoteStore } from '../../src/notes/note-store';
import { notesState } from '../../src/notes/note-cache';
import { openIndex } from '../../src/recall/note-index';
import { updateIndex } from '../../src/recall/update-index';
import { isRefreshed, refreshVault } from '../../src/setup/refresh';
import { shelf, SHOP } from '../notes/support';
import { addSlice, numbers, queueBox } from './queue-support';

async function published() {
  const box = await queueBox();
  const note = box.note('Staging port', 'It is 8080.');
  addSlice(box, 1);
  await runQueue(box.vaultFolder());
  return { box, note };
}

it('leaves the notes alone after a background run that learns nothing', async () => {
  const { box } = await published();
  const revision = () => fs.readFileSync(notesState(box.vaultFolder(), 'revision'), 'utf8');
  const before = revision();
  box.api.answer = () => '{"lessons":[]}';
  addSlice(box, 2);
  expect((await runQueue(box.vaultFolder())).outcomes).toHaveLength(1);
  expect([revision(), await isRefreshed(box.vaultFolder())]).toEqual([before, true]);
});

it.each([
  ['a new note', ({ box }) => box.note('Another', 'Zebra.')],
  ['text typed into a digest', ({ box }) => fs.appendFileSync(`${box.folder}/knowledge.md`, 'Zebra.\n')],
  [
    'an edit that the index has taken',
    ({ box, note }) => (fs.appendFileSync(note, 'Zebra.\n'), updateIndex(box.vaultFolder())),
  ],
])('has a background run follow %s', async (_, change) => {
  const vault = await published();
  await change(vault);
  await runQueue(vault.box.vaultFolder());
  expect(vault.box.read('knowledge.md')).toMatch(/Zebra.* \^/);
  expect(isPublished(vault.box.vaultFolder())).toBe(true);
});

it('finds an edit that nobody has noticed when asked to look', async () => {
  const { box, note } = await published();
  fs.appendFileSync(note, 'Zebra.\n');
  expect(await isRefreshed(box.vaultFolder())).toBe(false);
  await refreshVault(box.vaultFolder());
  expect(await isRefreshed(box.vaultFolder())).toBe(true);
});

it('counts a repeat of a note that was moved, and indexes one that has just arrived, in a vault too large to list twice', async () => {
  const { box, noteStore, learn, move, evidence } = await shelf();
  const lesson = await learn('Moved');
  for (const number of numbers(1000)) box.note(`Note ${number}`, 'Text.');
  await noteStore.refresh();
  vi.spyOn(noteStore, 'isRecent', 'get').mockReturnValue(true);

  move(lesson.path, 'notes/Elsewhere.md');
  expect(await applyChanges(noteStore, [{ type: 'repeat', lesson, evidence: evidence() }])).toMatchObject([
    { seen: 2 },
  ]);

  await sleep(20);
  box.note('Zebra', 'Text.');
  await publish(noteStore);
  expect(await updateIndex(box.vaultFolder())).toEqual({ notes: 1002, read: 0 });
});

it.each([
  ['added', ({ box }) => box.note('Zebra', 'Text.')],
  ['edited', ({ note }) => fs.writeFileSync(note, '# Zebra\n\nText.\n')],
])('keeps a note that was %s during publishing in the index, and has the next run list it', async (_, change) => {
  const vault = await published();
  const vaultFolder = vault.box.vaultFolder();
  const noteStore = await openNoteStore(vaultFolder);
  vi.spyOn(noteStore, 'isRecent', 'get').mockReturnValue(true);
  await sleep(20);
  change(vault);
  await updateIndex(vaultFolder);
  await publish(noteStore);

  const index = openIndex(vaultFolder);
  expect(index.named('Zebra', 'everywhere')).toHaveLength(1);
  index.close();
  await runQueue(vaultFolder);
  expect(vault.box.read('knowledge.md')).toContain('Zebra');
});

it("serves a project's note nowhere else while sync delivers it, wherever it breaks off", async () => {
  const { box, noteStore, learn, file } = await shelf();
  const { path } = await learn('Payroll trap', { project: SHOP });
  const whole = box.read(path);
  for (let length = 1; length < whole.length; length++) {
    fs.writeFileSync(file(path), whole.slice(0, length));
    await noteStore.refresh([path]);
    expect(noteStore.lessons.filter(({ project }) => !project)).toEqual([]);
  }
});

it('serves an empty note by its name, and passes over one that has neither name nor text', async () => {
  const { box, noteStore, file } = await shelf();
  box.write(file('notes/Payroll trap.md'), '');
  box.write(file('notes/Untitled.md'), '');
  box.write(file('notes/Untitled 1.md'), '---\ntags: [from-a-template]\n---\n');
  await publish(noteStore);
  expect(box.read('knowledge.md')).toContain('Payroll trap');
  expect(box.read('knowledge.md')).not.toContain('Untitled');
  const found = JSON.parse((await box.cli(['search', 'payroll untitled', '--json'])).stdout);
  expect(found.map(({ title }) => title)).toEqual(['Payroll trap']);
  expect(noteStore.withheld).toEqual([]);
});

it('distils nothing beside records of a newer release, and says why', async () => {
  const box = await queueBox();
  addSlice(box, 1);
  box.write(`${box.folder}/records/sources/b-2030-01.md`, '- `{"at":"2030","device":"b","format":2,"event":"done"}`');
  await expect(runQueue(box.vaultFolder())).rejects.toThrow('Update Casebook');
  expect(box.sent()).toEqual([]);
});
