import fs from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { dismissed } from '../../src/notes/dismissed';
import { findLesson } from '../../src/notes/find';
import { openNoteStore } from '../../src/notes/note-store';
import { remember } from '../../src/notes/remember';
import { refresh, refreshVault } from '../../src/refresh/refresh';
import { filesUnder } from '../support/sandbox';
import { graphOf, scratchNotes, snapshot, WHOLE } from './support';

describe('the note store', () => {
  it('reads only the note that changed, also in a new process', async () => {
    const { box, refreshNow } = await scratchNotes();
    for (let number = 0; number < 30; number++) box.note(`Note ${number}`, 'Text.');
    await refreshNow();
    const edited = box.note('Note 7', 'Other text.');

    const reads = vi.spyOn(fs, 'readFileSync');
    onTestFinished(() => reads.mockRestore());
    await refresh(await openNoteStore(box.vaultFolder()));
    expect(reads.mock.calls.map(([file]) => String(file)).filter((file) => /Note \d+\.md$/.test(file))).toEqual([
      edited,
    ]);
  });

  it('reads every note again after an upgrade, and still notices one that was deleted meanwhile', async () => {
    const { box, learn, remove } = await scratchNotes();
    const [kept, gone] = [await learn('Kept'), await learn('Gone')];
    const cache = filesUnder(`${box.home}/.casebook/cache/notes`)[0];
    box.write(
      cache,
      fs
        .readFileSync(cache, 'utf8')
        .replace(/"build":"\w+",/g, '')
        .replaceAll('"title":"Kept"', '"title":"Stale"'),
    );
    remove(gone.path);

    const upgraded = await openNoteStore(box.vaultFolder());
    expect([upgraded.lessons, await dismissed(upgraded)]).toMatchObject([[{ title: kept.title }], [{ title: 'Gone' }]]);
  });

  it('keeps the object of a lesson that has not changed', async () => {
    const { box, noteStore, learn } = await scratchNotes();
    const lesson = await learn('Stays');
    box.note('Another', 'Text.');
    await noteStore.reload();
    expect(findLesson(noteStore, 'stays')).toBe(lesson);
  });

  it('finds a lesson by id, title, or any spelling of its path', async () => {
    const { noteStore, learn, file } = await scratchNotes();
    const lesson = await learn('Ports: 80/443');
    for (const name of [lesson.id, 'Ports: 80/443', lesson.path, 'Ports 80 443', file(lesson.path)])
      expect(findLesson(noteStore, name)).toBe(lesson);
  });

  it('never rewrites a note that was written by hand', async () => {
    const { box, refreshNow } = await scratchNotes();
    const files = [
      box.note('One', 'Text.', { kind: 'gotcha', topics: ['docker'] }),
      box.note('Two', 'Text.', { topics: 'Docker', project: '/work/app' }),
    ];
    const before = snapshot(box);
    await refreshNow();
    for (const file of files) expect(snapshot(box)[file]).toEqual(before[file]);
    expect(graphOf(box)).toEqual(WHOLE);
  });

  it('withholds and reports a note with broken properties, and the others keep working', async () => {
    const { box, noteStore, learn, edit, refreshNow } = await scratchNotes();
    const broken = await learn('Broken one');
    await learn('Sound one');
    edit(broken.path, (text) => text.replace('kind: gotcha', 'kind: [gotcha'));
    const text = box.read(broken.path);
    await refreshNow();

    expect(noteStore.withheld).toMatchObject([
      { path: broken.path, code: 'bad-properties', reason: expect.stringContaining('do not parse') },
    ]);
    expect(box.read('gotchas.md')).toContain('Sound one');
    expect(box.read('gotchas.md')).not.toContain('Broken one');
    expect(box.read(broken.path)).toBe(text);
    expect(await dismissed(noteStore)).toEqual([]);
  });

  it.each(['Trap (conflicted copy 2026-03-02)', 'Trap.sync-conflict-20260302-101500-ABCDEFG', 'Trap 2', 'Trap-LAPTOP'])(
    'serves a lesson once beside the copy "%s", which it keeps and reports',
    async (name) => {
      const { box, noteStore, learn, file, remove, refreshNow } = await scratchNotes();
      const lesson = await learn('Trap');
      box.write(file(`notes/${name}.md`), `${box.read(lesson.path)}\nTyped elsewhere.\n`);
      await refreshNow();
      expect(noteStore.lessons.map(({ path }) => path)).toEqual([lesson.path]);
      expect(noteStore.withheld).toMatchObject([
        { path: `notes/${name}.md`, code: 'copy', reason: expect.stringContaining(lesson.path) },
      ]);

      remove(lesson.path);
      await refreshNow();
      expect(box.read('gotchas.md')).toContain('Typed elsewhere.');
      expect(await dismissed(noteStore)).toEqual([]);
    },
  );

  it('takes a copy that was rewritten under a new title as a lesson of its own', async () => {
    const { box, noteStore, learn, file, now, refreshNow } = await scratchNotes();
    const lesson = await learn('A long first title');
    box.write(file('notes/B.md'), box.read(lesson.path).replace('# A long first title', '# Second'));
    await refreshNow();
    expect(noteStore.lessons).toHaveLength(2);
    expect(now(lesson).path).toBe(lesson.path);
  });

  it('does not take a rename or a move for a deletion', async () => {
    const { box, noteStore, learn, move, now, refreshNow } = await scratchNotes();
    const lesson = await learn('Moves');
    box.write(`${box.folder}/notes/Plain.md`, 'No heading.');
    await refreshNow();
    move(lesson.path, 'notes/deep/Moved.md');
    move('notes/Plain.md', 'notes/deep/Renamed.md');
    await noteStore.reload();
    expect(now(lesson).path).toBe('notes/deep/Moved.md');
    expect(await dismissed(noteStore)).toEqual([]);
  });

  it('records no deletion and creates nothing when the vault is unmounted', async () => {
    const { box, noteStore, learn, refreshNow } = await scratchNotes();
    await learn('Safe');
    fs.renameSync(box.vault, `${box.vault} away`);
    await expect(refreshNow()).rejects.toThrow(/not there/);
    expect(fs.existsSync(box.vault)).toBe(false);
    fs.renameSync(`${box.vault} away`, box.vault);
    await refreshNow();
    expect([noteStore.lessons.length, await dismissed(noteStore)]).toEqual([1, []]);
  });

  it('recovers from a damaged cache', async () => {
    const { box, learn } = await scratchNotes();
    const lesson = await learn('Cached', { files: ['a.ts'] });
    for (const file of ['notes', 'cache'].flatMap((part) => filesUnder(`${box.home}/.casebook/${part}`)))
      fs.writeFileSync(file, 'null\n{"path":\n\0\0\n7');
    const noteStore = await openNoteStore(box.vaultFolder());
    await refresh(noteStore);
    expect(noteStore.lessons).toEqual([lesson]);
  });

  it('sees what another process wrote before it writes a digest', async () => {
    const { box, noteStore } = await scratchNotes();
    await remember(await openNoteStore(box.vaultFolder()), { text: 'From the other process' });
    await refresh(noteStore);
    expect(box.read('knowledge.md')).toContain('From the other process');
  });
});

it('reads a note again that was locked for a moment', async () => {
  const { box, noteStore } = await scratchNotes();
  box.note('Locked', 'Text.');
  const { readFileSync } = fs;
  const locked = vi.spyOn(fs, 'readFileSync').mockImplementation((file, options) => {
    if (!String(file).endsWith('Locked.md')) return readFileSync(file, options);
    throw Object.assign(new Error('EBUSY: resource busy'), { code: 'EBUSY' });
  });
  await noteStore.reload().finally(() => locked.mockRestore());
  expect(noteStore.withheld).toHaveLength(1);
  await noteStore.reload();
  expect([noteStore.withheld, noteStore.lessons]).toMatchObject([[], [{ title: 'Locked' }]]);
});

it('finds an edit that kept the size and time of a note when asked to reread', async () => {
  const { box, noteStore } = await scratchNotes();
  fs.utimesSync(box.note('Same size', 'Old.'), 1, 1);
  await noteStore.reload();
  fs.utimesSync(box.note('Same size', 'New.'), 1, 1);
  expect((await refreshVault(box.vaultFolder(), { rebuild: true })).lessons).toMatchObject([{ text: 'New.' }]);
});
