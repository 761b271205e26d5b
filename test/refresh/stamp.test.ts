import fs from 'node:fs';
import { expect, it } from 'vitest';
import { runQueue } from '../../src/distill/runner/run';
import { openNoteStore } from '../../src/notes/note-store';
import { listProblems } from '../../src/machine/problems';
import { searchLessons } from '../../src/recall/lookup';
import { refresh, refreshVault } from '../../src/refresh/refresh';
import { isRefreshed } from '../../src/refresh/stamp';
import { addSlice, queueBox } from '../distill/queue-support';
import { scratchNotes, SHOP, snapshot } from '../notes/support';

async function refreshed() {
  const box = await queueBox();
  const note = box.note('Staging port', 'It is 8080.');
  addSlice(box, 1);
  await runQueue(box.vaultFolder());
  return { box, note };
}

it('leaves the notes alone after a background run that learns nothing', async () => {
  const { box } = await refreshed();
  const notes = () => Object.entries(snapshot(box)).filter(([file]) => !/raw|records/.test(file));
  const before = notes();
  box.api.answer = () => '{"lessons":[]}';
  addSlice(box, 2);
  expect((await runQueue(box.vaultFolder())).outcomes).toHaveLength(1);
  expect([notes(), await isRefreshed(box.vaultFolder())]).toEqual([before, true]);
});

it.each([
  ['a new note', ({ box }) => box.note('Another', 'Zebra.')],
  ['an edit in place', ({ note }) => fs.appendFileSync(note, 'Zebra.\n')],
])('has a background run follow %s', async (_, change) => {
  const vault = await refreshed();
  await change(vault);
  await runQueue(vault.box.vaultFolder());
  expect(vault.box.read('knowledge.md')).toContain('Zebra');
  expect(await isRefreshed(vault.box.vaultFolder())).toBe(true);
});

it('finds an edit that nobody has noticed when asked to look', async () => {
  const { box, note } = await refreshed();
  fs.appendFileSync(note, 'Zebra.\n');
  expect(await isRefreshed(box.vaultFolder())).toBe(false);
  await refreshVault(box.vaultFolder());
  expect(await isRefreshed(box.vaultFolder())).toBe(true);
});

it.each(['knowledge.md', 'projects/New.md', 'topics/New.md'])('counts a change of %s', async (file) => {
  const { box } = await refreshed();
  box.write(`${box.folder}/${file}`, 'Zebra.\n');
  expect(await isRefreshed(box.vaultFolder())).toBe(false);
});

it('takes in a note that arrives during a refresh', async () => {
  const { box } = await refreshed();
  box.note('First', 'Text.');
  const onProgress = () => box.list('notes').includes('notes/Zebra.md') || box.note('Zebra', 'Text.');
  await refreshVault(box.vaultFolder(), { onProgress });
  expect(box.read('knowledge.md')).toContain('Zebra');
  expect(await isRefreshed(box.vaultFolder())).toBe(true);
});

it('takes in what is typed into a digest just after a refresh has written it', async () => {
  const { box } = await refreshed();
  const vaultFolder = box.vaultFolder();
  const { update } = vaultFolder.writer;
  vaultFolder.writer.update = async (file, change) => {
    await update(file, change);
    if (file === 'knowledge.md') await update(file, (text) => text.replace(/^- \[\[Staging port.*\n/m, ''));
  };
  box.note('First', 'Text.');
  const { lessons } = await refreshVault(vaultFolder);
  expect(lessons.find(({ title }) => title === 'Staging port').status).toBe('retired');
});

it('updates the index of a vault that cannot be written, says so, and tries again', async () => {
  const { box } = await refreshed();
  box.note('Zebra', 'Text.');
  const writer = { update: () => Promise.reject(new Error('The disk is read-only.')) };
  await expect(refresh(await openNoteStore({ ...box.vaultFolder(), writer }))).rejects.toThrow('read-only');
  expect(listProblems(box.machine())).toMatchObject([{ message: expect.stringContaining('read-only') }]);
  expect(await searchLessons(box.vaultFolder(), 'zebra', { everywhere: true })).toMatchObject([{ title: 'Zebra' }]);
  await refreshVault(box.vaultFolder());
  expect([box.read('knowledge.md'), listProblems(box.machine())]).toEqual([expect.stringContaining('Zebra'), []]);
});

it("serves a project's note nowhere else while sync delivers it, wherever it breaks off", async () => {
  const { box, noteStore, learn, file } = await scratchNotes();
  const { path } = await learn('Payroll trap', { project: SHOP });
  const whole = box.read(path);
  for (let length = 1; length < whole.length; length++) {
    fs.writeFileSync(file(path), whole.slice(0, length));
    await noteStore.reload();
    expect(noteStore.lessons.filter(({ project }) => !project)).toEqual([]);
  }
});

it('serves an empty note by its name, and passes over one that has neither name nor text', async () => {
  const { box, noteStore, file } = await scratchNotes();
  box.write(file('notes/Payroll trap.md'), '');
  box.write(file('notes/Untitled.md'), '');
  box.write(file('notes/Untitled 1.md'), '---\ntags: [from-a-template]\n---\n');
  await refresh(noteStore);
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
