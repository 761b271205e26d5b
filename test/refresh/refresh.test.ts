import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyChanges } from '../../src/notes/apply';
import { openNoteStore } from '../../src/notes/note-store';
import { forgetProject, mergeProjects, setConfidential } from '../../src/notes/project/actions';
import { remember } from '../../src/notes/remember';
import { accept, reject, retire, setScope, undo } from '../../src/notes/review';
import { refresh } from '../../src/refresh/refresh';
import { openSandbox } from '../support/sandbox';
import { BLOG, draft, graphOf, scratchNotes, notesOf, SHOP, snapshot, WHOLE, withoutLine } from '../notes/support';

const TITLES = ['Cache', 'cache', 'C# [[x]] | y', '배포 함정', 'CON', 'a/b: c?', 'Ports'];
const TOPICS = ['git', 'Git', 'C#', 'Node.js', 'nodejs', '배포'];
const PROJECTS = [undefined, SHOP, BLOG, '/home/me/외주/app'];
const pick = (items, number) => items[number % items.length];

/** Each takes the vault, one of its lessons (if it has any), and a number to choose by. */
const OPERATIONS = {
  learn: (vault, lesson, n) =>
    vault.learn(
      pick(TITLES, n),
      {
        project: pick(PROJECTS, n >> 3),
        topics: [pick(TOPICS, n >> 5)],
        reviewReason: pick([undefined, undefined, 'Doubt.'], n >> 8),
      },
      { replaces: pick([undefined, lesson], n >> 10) },
    ),
  remember: ({ noteStore }, _, n) => remember(noteStore, { text: pick(TITLES, n), project: pick(PROJECTS, n >> 3) }),
  write: ({ box }, _, n) =>
    box.note(`Mine ${n % 5}`, 'Text.', { topics: [pick(TOPICS, n)], project: pick(PROJECTS, n >> 3) }),
  repeat: (vault, lesson, n) =>
    lesson && vault.apply({ type: 'repeat', lesson, evidence: vault.evidence({ project: pick(PROJECTS, n) }) }),
  decide: ({ noteStore }, lesson, n) => lesson && pick([accept, reject, retire], n)(noteStore, lesson),
  undo: ({ noteStore }, lesson, n) => undo(noteStore, pick([undefined, lesson], n)),
  rescope: ({ noteStore }, lesson, n) => lesson && setScope(noteStore, lesson, pick(PROJECTS.slice(1), n)),
  setStatus: ({ set }, lesson, n) =>
    lesson && set(lesson.path, { status: pick(['active', 'review', 'superseded'], n) }),
  reword: ({ edit }, lesson, n) => lesson && edit(lesson.path, (text) => text.replace(/^# .*/m, `$&\n\nWords ${n}.`)),
  move: ({ move }, lesson, n) => lesson && move(lesson.path, `notes/folder ${n % 2}/Moved ${n}.md`),
  deleteNote: ({ remove }, lesson) => lesson && remove(lesson.path),
  deleteOther({ box, remove }, _, n) {
    const file = pick(box.list(pick(['raw', 'topics', 'projects'], n)), n >> 2);
    if (file) remove(file);
  },
  renameHub({ box, move }, _, n) {
    const folder = pick(['topics', 'projects'], n);
    const file = pick(box.list(folder), n >> 1);
    if (file) move(file, `${folder}/Hub ${n}.md`);
  },
  editDigest({ box, edit }, lesson, n) {
    const digest = pick(['gotchas.md', ...box.list('projects')], n);
    edit(
      digest,
      pick(
        [
          withoutLine(`- **${lesson?.title}`),
          (text) => `${text}Typed ${n}\n`,
          (text) => text.replace('other way', 'way'),
        ],
        n >> 3,
      ),
    );
  },
  async project({ noteStore }, _, n) {
    const [a, b] = [pick(noteStore.projects.all, n), pick(noteStore.projects.all, n >> 4)];
    if (a !== b) await mergeProjects(noteStore, a.name, b.name);
    else if (a) await pick([forgetProject, setConfidential], n >> 8)(noteStore, a.name, true);
  },
};

const step = fc.record({
  name: fc.constantFrom('learn', 'learn', 'learn', ...Object.keys(OPERATIONS)),
  lesson: fc.nat(50),
  number: fc.noBias(fc.nat(4095)),
  thenRefresh: fc.boolean(),
});

describe('a refresh', () => {
  it('leaves no dead link and no orphan after any sequence of operations, and then has nothing left to write', async () => {
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30, size: 'max' }), async (steps) => {
      const box = await openSandbox();
      try {
        const vault = await notesOf(box);
        await vault.refreshNow();
        for (const { name, lesson, number, thenRefresh } of steps) {
          await vault.noteStore.reload();
          await OPERATIONS[name](vault, pick(vault.noteStore.lessons, lesson), number);
          if (!thenRefresh) continue;
          await vault.refreshNow();
          expect(graphOf(box)).toEqual(WHOLE);
        }
        await vault.refreshNow();
        const settled = snapshot(box);
        await refresh(await openNoteStore(box.vaultFolder()), { rebuild: true });
        expect(snapshot(box)).toEqual(settled);
        expect(graphOf(box)).toEqual(WHOLE);
      } finally {
        box.close();
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('writes the same pages when it goes by the stamp as when it rebuilds', async () => {
    const edits = fc.array(
      fc.tuple(fc.constantFrom('reword', 'reword', 'setStatus', 'move', 'deleteNote', 'editDigest'), fc.nat(4095)),
      { minLength: 8 },
    );
    const property = fc.asyncProperty(edits, async (steps) => {
      const box = await openSandbox();
      try {
        const vault = await notesOf(box);
        for (const number of [0, 9, 34, 75, 1034]) await OPERATIONS.learn(vault, vault.noteStore.lessons[0], number);
        for (const [name, number] of steps) {
          await OPERATIONS[name](vault, pick(vault.noteStore.lessons, number), number);
          await refresh(vault.noteStore);
          const settled = snapshot(box);
          await refresh(await openNoteStore(box.vaultFolder()), { rebuild: true });
          expect(snapshot(box)).toEqual(settled);
          await vault.noteStore.reload();
        }
      } finally {
        box.close();
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 10 });
  });

  it('ends with the same files wherever a run was cut off and started again', async () => {
    const { box, noteStore, learn, evidence, edit } = await scratchNotes();
    const [known, old] = [await learn('Known', { topics: ['git'], project: SHOP }), await learn('Old')];
    await learn('Unwanted');
    edit('gotchas.md', (text) => `${withoutLine('Unwanted')(text)}Typed by hand\n`);
    const changes = [
      { type: 'add', draft: draft('New', { topics: ['Git'] }), evidence: evidence(), replaces: old },
      { type: 'add', draft: draft('Of the blog', { project: BLOG }), evidence: evidence({ project: BLOG }) },
      { type: 'repeat', lesson: known, evidence: evidence() },
      { type: 'repeat', lesson: known, evidence: evidence({ project: BLOG }) },
    ];
    const start = `${box.root}/start`;
    fs.cpSync(box.home, start, { recursive: true, preserveTimestamps: true });

    /** Returns false if the run ended before its `limit`th write. */
    async function runUntil(limit) {
      let writes = 0;
      async function update(...args) {
        await noteStore.vaultFolder.writer.update(...args);
        if (++writes === limit) throw new Error('killed');
      }
      const fresh = await openNoteStore({
        ...noteStore.vaultFolder,
        writer: { ...noteStore.vaultFolder.writer, update },
      });
      await applyChanges(fresh, changes)
        .then(() => refresh(fresh))
        .catch((error) => expect(error.message).toBe('killed'));
      return writes >= limit;
    }
    const files = () =>
      box
        .list('.')
        .filter((file) => !file.startsWith('records'))
        .sort()
        .map((file) => [file, box.read(file)]);

    await runUntil(Infinity);
    const expected = files();
    let limit = 0;
    for (let wasCut = true; wasCut;) {
      fs.rmSync(box.home, { recursive: true });
      fs.cpSync(start, box.home, { recursive: true, preserveTimestamps: true });
      wasCut = await runUntil(++limit);
      await runUntil(Infinity);
      expect(files(), `cut after write ${limit}`).toEqual(expected);
    }
    expect(limit).toBeGreaterThan(10);
  });
});

it('links a note that the host reads in the middle of a refresh', async () => {
  const { box, noteStore, refreshNow } = await scratchNotes();
  box.note('First', 'Text.');
  const { update } = noteStore.vaultFolder.writer;
  noteStore.vaultFolder.writer.update = async (path, change) => {
    if (path.startsWith('topics/unfiled/') && !noteStore.has('notes/Late.md')) {
      box.note('Late', 'Text.');
      await noteStore.reload();
    }
    return update(path, change);
  };
  await refreshNow();
  expect(graphOf(box)).toEqual(WHOLE);
});
