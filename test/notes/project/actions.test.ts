import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { refresh } from '../../../src/refresh/refresh';
import { logActivity, readActivity } from '../../../src/machine/activity';
import { openNoteStore } from '../../../src/notes/note-store';
import {
  forgetProject,
  linkFolder,
  mergeProjects,
  previewForget,
  setConfidential,
} from '../../../src/notes/project/actions';
import { remember } from '../../../src/notes/remember';
import { accept, setScope } from '../../../src/notes/review';
import { identityOf } from '../../../src/recall/index/format';
import { noteInSession } from '../../../src/recall/session/session-log';
import { eraseProject } from '../../../src/setup/forget';
import { twoMachines } from '../../sync/machines';
import { filesUnder } from '../../support/sandbox';
import { BLOG, graphOf, scratchNotes, SHOP, snapshot, WHOLE } from '../support';

describe('linking a folder', () => {
  it("adds its key to the project's hub", async () => {
    const { box, noteStore, learn } = await scratchNotes();
    await learn('Trap', { project: SHOP });
    await linkFolder(noteStore, box.project, 'shop');
    expect(noteStore.projects.find(box.project).name).toBe('shop (acme)');
  });

  it('refuses one that belongs to another project', async () => {
    const { box, noteStore, learn } = await scratchNotes();
    await learn('Trap', { project: box.project });
    await expect(linkFolder(noteStore, box.project, 'Other')).rejects.toThrow(/Merge the two/);
  });
});

describe('merging projects', () => {
  it('leaves one hub with all keys, lessons, typed words and the stricter protection', async () => {
    const { box, noteStore, learn, edit, refreshNow } = await scratchNotes();
    await learn('Of the shop', { project: SHOP });
    await learn('Of the blog', { project: BLOG });
    box.note('By hand', 'Text.', { project: 'blog (acme)' });
    await setConfidential(noteStore, BLOG, true);
    edit('projects/blog (acme).md', (text) => text.replace('<!--', 'About the blog.\n\n<!--'));
    await mergeProjects(noteStore, 'blog', 'shop');
    await refreshNow();

    expect(noteStore.projects.all).toMatchObject([
      { name: 'shop (acme)', keys: [SHOP, BLOG], confidential: true, copies: [] },
    ]);
    for (const words of ['Of the shop', 'Of the blog', 'By hand', 'About the blog.'])
      expect(box.read('projects/shop (acme).md')).toContain(words);
    expect(graphOf(box)).toEqual(WHOLE);
  });
});

describe('a confidential project', () => {
  it('yields no global lesson, earlier ones included', async () => {
    const { box, noteStore, learn, now } = await scratchNotes();
    const earlier = await learn('Earlier');
    await setConfidential(noteStore, SHOP, true);
    const later = await learn('Later');
    expect([now(earlier).project, later.project]).toEqual(['shop (acme)', 'shop (acme)']);
    expect(box.read('gotchas.md')).not.toMatch(/Earlier|Later/);
    expect((await remember(noteStore, { text: 'Said there', learnedIn: SHOP })).project).toBe('shop (acme)');
    await expect(setScope(noteStore, later, undefined)).rejects.toThrow(/confidential/);
  });

  it('gives back the lessons that it took in, and keeps those that were learned or put there', async () => {
    const { noteStore, learn, now, refreshNow } = await scratchNotes();
    const [earlier, own] = [await learn('Earlier'), await learn('Own')];
    await setScope(noteStore, own, SHOP);
    await setConfidential(noteStore, SHOP, true);
    const later = await learn('Later');
    await setConfidential(noteStore, SHOP, false);
    await refreshNow();
    expect([earlier, own, later].map((one) => now(one).project)).toEqual([undefined, 'shop (acme)', 'shop (acme)']);
  });

  it('stays confidential when its hub is deleted', async () => {
    const { noteStore, learn, remove, refreshNow } = await scratchNotes();
    await learn('Trap', { project: SHOP });
    const { path } = await setConfidential(noteStore, SHOP, true);
    await refreshNow();
    remove(path);
    await refreshNow();
    expect(noteStore.projects.find(SHOP).confidential).toBe(true);
  });

  it('gets no proposal to make its lesson global', async () => {
    const { noteStore, learn, apply, evidence } = await scratchNotes();
    const lesson = await learn('Trap', { project: SHOP });
    await setConfidential(noteStore, SHOP, true);
    expect(await apply({ type: 'repeat', lesson, evidence: evidence({ project: BLOG }) })).toEqual([]);
  });
});

function recall(box, recalled) {
  const lessons = recalled.map(({ id, title, path }) => ({ id, title, path }));
  logActivity(box.machine(), { event: 'recalled', moment: 'prompt', session: 's', project: SHOP, lessons });
  noteInSession(box.machine(), { session: 's' }, { event: 'delivered', ids: lessons.map(identityOf) });
}

/** All that the machine keeps outside the vault, but for git's history. */
const stateOf = (box) =>
  filesUnder(`${box.home}/.casebook`)
    .filter((file) => !/[\\/]sync[\\/]/.test(file))
    .map((file) => fs.readFileSync(file, 'utf8'));

describe('forgetting a project', () => {
  it('reaches the other machine by git sync, and brings nothing back', async () => {
    const { a, b, converge } = await twoMachines();
    for (const number of [1, 2, 3]) await a.learn(number);
    fs.rmSync(a.file((await a.lessons())[0].path));
    await a.lessons();
    await converge();
    recall(a, await a.lessons());
    await forgetProject(await openNoteStore(b.vaultFolder()), 'shop');
    await converge();
    for (const machine of [a, b]) {
      expect(machine.list('notes')).toEqual([]);
      expect(JSON.stringify(machine.contents())).not.toContain('needs q');
      expect(stateOf(machine).join()).not.toContain('needs q');
    }
  });

  it('shows what will go, then moves just that to the trash and keeps none of its words', async () => {
    const { box, noteStore, learn, file, remove } = await scratchNotes();
    for (const project of [SHOP, undefined]) remove((await learn(`Zebra deleted ${project}`, { project })).path);
    const slice = 'raw/Zebra session.md';
    box.write(file(slice), `---\nproject: ${SHOP}\n---\nA talk about Zebra.\n`);
    fs.utimesSync(file(slice), 1, 1);
    await learn('Zebra pricing', { project: SHOP, topics: ['money'], files: ['Zebra.ts'] }, { source: slice });
    await learn('Zebra global', { topics: ['money'] }, { source: slice });
    const kept = await learn('Blog money', { project: BLOG, topics: ['money'] });

    fs.copyFileSync(file('notes/Zebra pricing.md'), file('notes/Zebra pricing 2.md'));
    await refresh(noteStore, { thorough: true });
    recall(box, noteStore.lessons);

    const { lessons, sources } = await previewForget(noteStore, 'shop');
    expect([lessons.map(({ title }) => title), sources]).toEqual([
      ['Zebra pricing', 'Zebra global', 'Zebra pricing'],
      [slice],
    ]);
    expect(box.list('notes')).toHaveLength(4);

    await eraseProject(noteStore, noteStore.projects.find('shop'));
    expect([box.list('notes'), box.list('projects')]).toEqual([[kept.path], ['projects/blog (acme).md']]);
    expect(fs.existsSync(`${box.vault}/.trash/Casebook/notes/Zebra pricing.md`)).toBe(true);
    expect(JSON.stringify([snapshot(box), stateOf(box)])).not.toContain('Zebra');
    expect(readActivity(box.machine())).toMatchObject([{ lessons: [{ title: 'Blog money' }] }]);
    expect(graphOf(box)).toEqual(WHOLE);
  });
});

it.each([
  ['forgotten', (noteStore) => forgetProject(noteStore, SHOP)],
  ['given it alone', (noteStore, lesson) => setScope(noteStore, lesson, SHOP)],
  ['made confidential', (noteStore) => setConfidential(noteStore, SHOP, true)],
])('gives a project its own lesson back when the project that made it global is %s', async (_, withdraw) => {
  const { noteStore, learn, apply, evidence, now, refreshNow } = await scratchNotes();
  const lesson = await learn('Shared trap', { project: BLOG });
  const [proposal] = await apply({ type: 'repeat', lesson, evidence: evidence({ project: SHOP }) });
  await accept(noteStore, proposal);
  expect(now(lesson).status).toBe('superseded');

  await withdraw(noteStore, proposal);
  await refreshNow();
  expect(now(lesson)).toMatchObject({ status: 'active', filing: { supersededBy: undefined } });
});
