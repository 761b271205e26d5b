import { describe, expect, it } from 'vitest';
import { locateProject } from '../../src/machine/project-key';
import { setConfidential } from '../../src/notes/project/actions';
import { entryTitles, graphOf, BLOG, scratchNotes, SHOP, WHOLE } from './support';

const HUB = 'projects/shop (acme).md';

describe('projects', () => {
  it.each([
    ['/home/me/외주/app', '/home/me/개인/app'],
    ['/one/work/app', '/two/work/app'],
    ['github.com/acme/app', 'gitlab.com/acme/app'],
  ])('keeps %s and %s apart', async (first, second) => {
    const { box, noteStore, learn } = await scratchNotes();
    await learn('First lesson', { project: first });
    await learn('Second lesson', { project: second });
    const titles = (key) => entryTitles(box.read(noteStore.projects.find(key).path));
    expect([first, second].map(titles)).toEqual([['First lesson'], ['Second lesson']]);
    expect(noteStore.projects.find('app')).toBeUndefined();
  });

  it.each([
    ['/one/work/app', '/two/work/app'],
    ['github.com/acme/app', 'gitlab.com/acme/app'],
    ['gitlab.com/one/web/app', 'gitlab.com/two/web/app'],
  ])('keeps %s and %s apart when two machines make their hubs before they sync', async (first, second) => {
    const [here, there] = [await scratchNotes(), await scratchNotes()];
    await here.learn('First lesson', { project: first });
    await there.learn('Second lesson', { project: second });
    for (const file of [...there.box.list('notes'), ...there.box.list('projects')]) {
      here.box.write(here.file(file), there.box.read(file));
    }
    await here.refreshNow();
    const titles = (key) => entryTitles(here.box.read(here.noteStore.projects.find(key).path));
    expect([first, second].map(titles)).toEqual([['First lesson'], ['Second lesson']]);
  });

  it.each([
    ['/home/me/tidepool', /^tidepool \(home › me\)$/],
    ['C:/Users/me/app', /^app \(c › Users › me\)$/i],
    ['gitlab.example.com/web/app', /^app \(gitlab.example.com › web\)$/],
    [`/home/me/${'deep/'.repeat(12)}app`, /^app \(deep \w{4}\)$/],
    ['/home/me/C#/app', /^app \(C \w{4}\)$/],
  ])('spells out %s only beside another project of that name', async (project, name) => {
    const [alone, second] = [await scratchNotes(), await scratchNotes()];
    expect((await alone.learn('Trap', { project })).project).toMatch(/^\w+ \(\w{5}\)$/);
    await second.learn('Other', { project: `/elsewhere/${project.split('/').at(-1)}` });
    expect((await second.learn('Trap', { project })).project).toMatch(name);
  });

  it('makes one project of a repository, its subfolder, its worktree and a clone', async () => {
    const { box, noteStore, learn } = await scratchNotes();
    box.write('main/.git/config', '[remote "origin"]\n\turl = git@github.com:acme/shop.git\n');
    box.write('main/src/a.ts', '');
    box.write('main/.git/worktrees/tree/commondir', '../..\n');
    box.write('tree/.git', `gitdir: ${box.root}/main/.git/worktrees/tree\n`);
    box.write('clone/.git/config', '[remote "origin"]\n\turl = https://me:pw@github.com/Acme/shop\n');
    for (const folder of ['main', 'main/src', 'tree', 'clone'])
      await learn(`In ${folder}`, { project: locateProject(`${box.root}/${folder}`).key });
    expect(noteStore.projects.all).toMatchObject([{ keys: [SHOP] }]);
  });

  it('finds a project by its name, its short name, and its key as people spell it', async () => {
    const { noteStore, learn } = await scratchNotes();
    await learn('Trap', { project: SHOP });
    for (const name of ['Shop (acme)', 'shop', 'git@github.com:acme/shop.git', `${SHOP}/`])
      expect(noteStore.projects.find(name)?.path).toBe(HUB);
  });

  it('takes a folder that a note gives as its project for the repository in it', async () => {
    const { box, refreshNow } = await scratchNotes();
    box.write('project/.git/config', `[remote "origin"]\n\turl = https://${SHOP}\n`);
    box.note('By hand', 'Text.', { project: box.project });
    await refreshNow();
    expect(box.read(HUB)).toContain('By hand');
  });

  it('keeps a lesson for a project that is only a name out of the global digests', async () => {
    const { box, learn } = await scratchNotes();
    await learn('Of a client', { project: 'Client: A' });
    await learn('Of the same client', { project: 'Client: A' });
    expect(box.list('projects')).toEqual(['projects/Client A.md']);
    expect(box.read('gotchas.md')).not.toContain('client');
  });

  it('follows a hub that was renamed, and keeps the words above its digest', async () => {
    const { box, learn, edit, move, now, refreshNow } = await scratchNotes();
    const lesson = await learn('Trap', { project: SHOP });
    edit(HUB, (text) => text.replace('<!--', 'Our web shop.\n\n<!--'));
    box.note('By hand', 'Text.', { project: 'shop' });
    move(HUB, 'projects/Storefront.md');
    await refreshNow();
    expect(now(lesson).project).toBe('Storefront');
    expect(box.list('notes')).toHaveLength(2);
    expect(box.read('projects/Storefront.md')).toContain('By hand');
    expect(box.read('projects/Storefront.md')).toMatch(/Our web shop\.[^]*\|Trap/);
    expect(graphOf(box)).toEqual(WHOLE);
  });

  it('keeps a lesson in the project that the user moved it to, also when that hub is deleted', async () => {
    const { box, learn, set, remove, refreshNow } = await scratchNotes();
    await learn('Other', { project: BLOG });
    const lesson = await learn('Moved', { project: SHOP });
    set(lesson.path, { project: '[[Casebook/projects/blog (acme)]]' });
    await refreshNow();
    remove('projects/blog (acme).md');
    await refreshNow();
    expect(box.read('projects/blog (acme).md')).toContain('|Moved]]');
    expect(box.read(HUB)).not.toContain('Moved');
  });

  it.each(['', 'My own words.\n'])(
    'gives a hub its keys and its protection back when it is cleared to %j',
    async (left) => {
      const { box, noteStore, learn, edit, refreshNow } = await scratchNotes();
      await learn('Trap', { project: SHOP });
      await setConfidential(noteStore, SHOP, true);
      await refreshNow();
      edit(HUB, () => left);
      await refreshNow();
      expect(noteStore.projects.all).toMatchObject([{ path: HUB, keys: [SHOP], confidential: true }]);
      expect(box.read(HUB)).toContain(left);
    },
  );

  it('treats a project whose hub does not parse as confidential, and leaves the hub alone', async () => {
    const { box, noteStore, learn, edit } = await scratchNotes();
    await learn('First', { project: SHOP });
    edit(HUB, (text) => text.replace('confidential: false', 'confidential: [true'));
    const broken = box.read(HUB);
    expect((await learn('Would be global')).project).toBe('shop (acme)');
    expect([box.list('projects'), box.read(HUB)]).toEqual([[HUB], broken]);
    expect(noteStore.withheld).toMatchObject([{ path: HUB }]);
  });
});

describe('a hub that other programs have touched', () => {
  it('is followed into a subfolder', async () => {
    const { box, noteStore, learn, move, now, refreshNow } = await scratchNotes();
    const lesson = await learn('Trap', { project: SHOP });
    move(HUB, 'projects/clients/Shop.md');
    await refreshNow();
    expect(box.list('projects')).toEqual(['projects/clients/Shop.md']);
    expect(now(lesson).filing.project).toBe('[[Casebook/projects/clients/Shop|Shop]]');
    move('projects/clients/Shop.md', 'projects/old/Shop.md');
    await refreshNow();
    expect(now(lesson).filing.project).toBe('[[Casebook/projects/old/Shop|Shop]]');
    expect(noteStore.projects.find(SHOP).path).toBe('projects/old/Shop.md');
  });

  it('keeps lessons inside its project, and is named, when it arrives empty', async () => {
    const { box, noteStore, learn, file } = await scratchNotes();
    box.write(file(HUB), '');
    expect((await learn('Trap')).project).toBe('shop (acme)');
    expect(box.list('projects')).toEqual([HUB]);
    expect(noteStore.withheld).toContainEqual(
      expect.objectContaining({ path: HUB, reason: expect.stringContaining('empty') }),
    );
  });
});
