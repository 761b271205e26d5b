import fs from 'node:fs';
import { expect, it } from 'vitest';
import { runQueue } from '../../src/distill/runner/run';
import { listProblems } from '../../src/machine/problems';
import { dismissed } from '../../src/notes/dismissed';
import { openNoteStore } from '../../src/notes/note-store';
import { confirmDeleted } from '../../src/sync/missing';
import { addSlice, queueBox } from '../distill/queue-support';
import { scratchNotes, SHOP } from './support';

async function vaultOf(count) {
  const vault = await scratchNotes();
  const paths = Array.from({ length: count }, (_, at) => `notes/Rule number${at}.md`);
  for (const path of paths) vault.box.write(vault.file(path), `Follow ${path}.`);
  await vault.refreshNow();
  return { ...vault, paths };
}

it.each([
  [3, 2],
  [30, 10],
])('asks before it takes %i notes of which %i have gone for deleted', async (count, gone) => {
  const { box, noteStore, paths, remove, refreshNow } = await vaultOf(count);
  for (const path of paths.slice(0, gone)) remove(path);
  await refreshNow();
  expect(await dismissed(noteStore)).toEqual([]);
  expect((await openNoteStore(box.vaultFolder())).missing).toHaveLength(gone);
  expect(listProblems(box.machine())).toMatchObject([{ area: 'missing-notes' }]);

  await confirmDeleted(noteStore);
  expect(await dismissed(noteStore)).toHaveLength(gone);
  expect([noteStore.missing, listProblems(box.machine())]).toEqual([[], []]);
});

it('takes a few notes that have gone for deleted', async () => {
  const { noteStore, paths, remove, refreshNow } = await vaultOf(6);
  paths.slice(0, 3).forEach(remove);
  await refreshNow();
  expect(await dismissed(noteStore)).toHaveLength(3);
});

it.each(['.conflict1', '..path1'])('asks about one note that rclone has renamed with %s', async (suffix) => {
  const { noteStore, paths, move, refreshNow } = await vaultOf(6);
  move(paths[0], paths[0] + suffix);
  await refreshNow();
  expect([noteStore.missing, await dismissed(noteStore)]).toEqual([[paths[0]], []]);
});

it('has forgotten the question when a folder that was moved aside comes back', async () => {
  const { box, noteStore, move, refreshNow } = await vaultOf(1);
  move('notes', 'aside');
  await refreshNow();
  expect([noteStore.missing.length, noteStore.lessons.length]).toEqual([1, 0]);
  move('aside', 'notes');
  await refreshNow();
  expect([noteStore.missing, listProblems(box.machine()), await dismissed(noteStore)]).toEqual([[], [], []]);
});

it('names an evicted note, and keeps the links to it and to an evicted source', async () => {
  const { noteStore, learn, move, now, refreshNow } = await scratchNotes();
  const first = await learn('First', { topics: ['docker'], entities: ['compose'] });
  const second = await learn('Second', { topics: ['docker'], entities: ['compose'] });
  const evict = (path) => move(path, path.replace(/[^/]+$/, '.$&.icloud'));
  evict(first.path);
  evict(`${second.sources[0]}.md`);
  await refreshNow();
  expect(now(second).filing).toMatchObject({ related: [expect.stringContaining('First')], sources: { length: 1 } });
  expect(noteStore.withheld).toMatchObject([
    { path: first.path, code: 'evicted', reason: expect.stringContaining('iCloud') },
  ]);
  expect([noteStore.missing, await dismissed(noteStore)]).toEqual([[], []]);
});

it.each(['it has seen', 'only a hub lists'])('withholds an emptied note that %s', async (how) => {
  const { box, learn, edit, remove } = await scratchNotes();
  const { path } = await learn('Payroll trap', { project: SHOP });
  edit(path, () => '');
  if (how === 'it has seen') remove('projects');
  else
    for (const folder of ['notes', 'cache'])
      fs.rmSync(`${box.machine().home}/${folder}`, { recursive: true, force: true });
  const noteStore = await openNoteStore(box.vaultFolder());
  expect(noteStore.lessons).toEqual([]);
  expect(noteStore.withheld).toMatchObject([
    { path, code: 'text-missing', reason: expect.stringContaining('text is missing') },
  ]);
});

it.each(['shpo', '"[[Casebook/projects/shpo]]"'])('names a note whose project is misspelt as %s', async (project) => {
  const { box, noteStore, file, refreshNow } = await scratchNotes();
  box.write(file('notes/Trap.md'), `---\nproject: ${project}\n---\nPayroll runs on Fridays.`);
  await refreshNow();
  expect(noteStore.withheld).toMatchObject([
    { path: 'notes/Trap.md', code: 'unlinked-project', reason: expect.stringContaining('"shpo"') },
  ]);
  expect(box.read('knowledge.md')).not.toContain('Payroll');
});

it.each([
  ['evicted', (file) => file.replace(/[^/]+$/, '.$&.icloud')],
  ['moved aside', () => 'aside.txt'],
])('pays for nothing again while the records are %s', async (_, elsewhere) => {
  const box = await queueBox();
  addSlice(box, 1);
  await runQueue(box.vaultFolder());
  const [file] = box.list('records/sources');
  const places = [file, elsewhere(file)].map((name) => `${box.folder}/${name}`);
  fs.renameSync(places[0], places[1]);
  addSlice(box, 2);
  expect((await runQueue(box.vaultFolder(), { explicit: true })).stopped.message).toContain(file);
  expect(box.sent()).toEqual([1]);

  fs.renameSync(places[1], places[0]);
  await runQueue(box.vaultFolder(), { explicit: true });
  expect([box.sent(), listProblems(box.machine())]).toEqual([[1, 2], []]);
});
