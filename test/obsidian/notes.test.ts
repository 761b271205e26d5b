import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { readProjects } from '../../src/notes/projects';
import { openIndex } from '../../src/recall/note-index';
import { linkTo } from '../../src/vault/links';
import { addSlice, queueBox, trap } from '../distill/queue-support';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';
import { useObsidian } from './harness/fixture';
import { WITH_KEY } from './harness/launch';

const open = useObsidian();

/** Through the Vault API, as Obsidian's editor and file explorer do it. */
const inVault = ({ page }, method, file, argument?) =>
  page.evaluate(
    ([name, target, value]) =>
      void harness.app.vault[name](harness.app.vault.getFileByPath(`Casebook/${target}`), value),
    [method, file, argument],
  );

async function hasStarted({ command, page }) {
  await command('sidebar');
  await page.locator('.casebook-health').first().waitFor();
}

async function fromMenu(obsidian, file, name) {
  await eventually(() =>
    obsidian.page.evaluate((target) => Boolean(harness.app.vault.getAbstractFileByPath(target)), file),
  ).toBe(true);
  await hasStarted(obsidian);
  await obsidian.fileMenu(file);
  await obsidian.page.getByRole('menuitem', { name }).click();
}

function indexed(box, query) {
  const index = openIndex(box.vaultFolder());
  const found = index?.search(query, 'everywhere', 5).map((lesson) => lesson.path);
  index?.close();
  return found;
}

describe('upkeep', () => {
  it('has the digests and the index follow an edit, a rename and a deletion', async () => {
    const box = await scratch();
    box.note('Staging port', 'It is 5432.');
    const obsidian = await open(box);
    await eventually(() => box.read('knowledge.md')).toContain('5432');

    await inVault(obsidian, 'modify', 'notes/Staging port.md', '# Staging port\n\nIt is kestrel.\n');
    await eventually(() => indexed(box, 'kestrel')).toEqual(['notes/Staging port.md']);
    await eventually(() => box.read('knowledge.md')).toContain('kestrel');
    await inVault(obsidian, 'rename', 'notes/Staging port.md', 'Casebook/notes/Ports.md');
    await eventually(() => indexed(box, 'kestrel')).toEqual(['notes/Ports.md']);
    await inVault(obsidian, 'trash', 'notes/Ports.md');
    await eventually(() => indexed(box, 'kestrel')).toEqual([]);
    await eventually(() => box.read('knowledge.md')).not.toContain('kestrel');
  });

  it('follows an edit of a note whose name is stored decomposed', async () => {
    const box = await scratch();
    const name = '배포 포트'.normalize('NFD');
    box.note('배포 포트', 'It is 5432.', undefined, name);
    const obsidian = await open(box);
    await hasStarted(obsidian);
    box.note('배포 포트', 'It is kestrel.', undefined, name);
    await eventually(() => box.read('knowledge.md')).toContain('kestrel');
    expect(box.read('knowledge.md')).not.toContain('5432');
  });

  it('waits until the user has left a digest before it rewrites it, and keeps what was typed there', async () => {
    const box = await scratch();
    box.note('First', 'One.');
    const obsidian = await open(box);
    await eventually(() =>
      obsidian.page.evaluate(() => harness.app.vault.getMarkdownFiles().map(({ name }) => name)),
    ).toContain('knowledge.md');
    await obsidian.open('Casebook/knowledge.md');
    const digest = box.read('knowledge.md');
    const type = async (text) => {
      await obsidian.page.evaluate(() =>
        harness.app.workspace.trigger('editor-change', null, harness.app.workspace.activeEditor),
      );
      await inVault(obsidian, 'modify', 'knowledge.md', `${digest}\n${text}\n`);
    };
    await type('Never deploy');
    box.note('Second', 'A kestrel.');
    await eventually(() => indexed(box, 'kestrel')).toHaveLength(1);
    await type('Never deploy on Fridays');
    expect(box.read('knowledge.md')).not.toContain('kestrel');
    await obsidian.open('Casebook/notes/First.md');
    await eventually(() => box.read('knowledge.md')).toMatch(/\nNever deploy on Fridays\n[^]*kestrel/);
    expect(box.list('notes')).toEqual(['notes/First.md', 'notes/Second.md']);
  });

  it('writes correctly while Obsidian’s list of files lags behind the disk, both ways', async () => {
    const box = await queueBox();
    box.note('First', 'One.', { kind: 'knowledge' });
    await box.cli(['reindex']);
    const obsidian = await open(box, WITH_KEY);
    await hasStarted(obsidian);
    await obsidian.lag(true);
    fs.rmSync(path.join(box.folder, 'knowledge.md'));
    addSlice(box, 1);
    await obsidian.command('distil');
    await obsidian.sees(trap(1).title, '.notice');
    expect(box.read('knowledge.md')).toContain('First');
    expect(box.read('projects/shop (example.com).md')).toContain(trap(1).title);
  });

  it('lists a note whose properties are broken, and opens it', async () => {
    const box = await scratch();
    box.write(path.join(box.folder, 'notes/Broken.md'), '---\nproject: [shop\n---\nText.\n');
    const obsidian = await open(box);
    await obsidian.command('sidebar');
    await obsidian.sees('1 note withheld');
    await (await obsidian.sees('notes/Broken.md')).click();
    await obsidian.sees('project: [shop', '.markdown-source-view');
  });
});

describe('lessons', () => {
  it('makes a new one, retires it and takes that back', async () => {
    const box = await scratch();
    const obsidian = await open(box);
    await fromMenu(obsidian, 'Casebook', 'New lesson');
    await obsidian.click('Create');
    await obsidian.sees('There is nothing to remember', '.modal');
    await obsidian.page.getByLabel('Lesson', { exact: true }).fill('Never force-push to main');
    await obsidian.setting('Kind').locator('select').selectOption('gotcha');
    expect(await obsidian.isAvailable('retire')).toBe(false);
    await obsidian.click('Create');
    await obsidian.sees('# Never force-push to main', '.markdown-source-view');
    await eventually(() => box.read('gotchas.md')).toContain('force-push');

    await obsidian.command('retire');
    await eventually(() => box.read('gotchas.md')).not.toContain('force-push');
    await obsidian.click('Undo');
    await eventually(() => box.read('gotchas.md')).toContain('force-push');
  });

  it('offers a lesson’s sources by quote, date and project, and selects the quote', async () => {
    const box = await queueBox();
    const sources = [addSlice(box, 1), addSlice(box, 2, { project: 'example.com/till' })];
    const { error } = trap(2);
    box.note('Locked', `Text.\n\n## Evidence\n\n> ${error.replace(' ', '\n> ')}`, { sources: sources.map(linkTo) });
    const obsidian = await open(box);
    await fromMenu(obsidian, 'Casebook/notes/Locked.md', 'Open the evidence');
    const choice = await obsidian.sees(`“${error}”`, '.prompt');
    expect(await choice.locator('..').innerText()).toMatch(/20\d\d-\d\d-\d\d · .*till/);
    await choice.click();
    const selected = () => obsidian.page.evaluate(() => harness.app.workspace.activeEditor?.editor.getSelection());
    await eventually(selected).toBe(error.slice(0, -1));
    expect(await obsidian.isAvailable('open-evidence')).toBe(false);
  });

  it('learns from a JSON export that is dropped into raw/', async () => {
    const box = await queueBox();
    const obsidian = await open(box, WITH_KEY);
    const { error, cause, title } = trap(1);
    const text = `Remember this, it keeps failing: ${error}. The root cause: ${cause}`;
    box.write(path.join(box.folder, 'raw/conversations.json'), [
      { uuid: 'c1', name: 'Build', chat_messages: [{ uuid: 'm1', sender: 'human', text }] },
    ]);
    await eventually(() => box.list('notes')).toEqual([`notes/${title}.md`]);
    await obsidian.command('review');
    await obsidian.sees(error, '.casebook-quote');
  });

  it('links, protects, merges and, after a preview, forgets a project', async () => {
    const box = await queueBox();
    addSlice(box, 1);
    addSlice(box, 2, { project: 'example.com/till' });
    box.note('Prices are in cents', 'Never floats.', { learned_in: 'example.com/shop' });
    for (const file of ['.git/config', 'packages/cart/index.ts']) box.write(`project/${file}`, '');
    await box.cli(['distill']);
    const projects = () => readProjects(box.vaultFolder()).all;
    const obsidian = await open(box);
    await fromMenu(obsidian, 'Casebook/projects/shop (example.com).md', 'Link a folder');
    await obsidian.setting('Folder').locator('input').fill('~/../project/packages/cart');
    await obsidian.click('Link');
    await obsidian.sees('part of the repository', '.modal');
    expect(projects()[0].keys).not.toContain(box.project);
    await obsidian.click('Link the whole repository');
    await eventually(() => projects()[0].keys).toContain(box.project);

    const decide = async (moved, action) => {
      await fromMenu(obsidian, 'Casebook/projects/shop (example.com).md', 'confidential');
      await obsidian.sees(moved, '.modal');
      await obsidian.sees('Prices are in cents', '.modal');
      await obsidian.click(action);
    };
    await decide('will lose 1 global lesson', 'Mark as confidential');
    await eventually(() => box.read('knowledge.md')).not.toContain('Prices');
    await decide('1 lesson will be global again', 'Remove the mark');
    await eventually(() => box.read('knowledge.md')).toContain('Prices');

    await obsidian.command('merge-project');
    await (await obsidian.sees(/^till \(/, '.prompt')).click();
    await (await obsidian.sees(/^shop \(/, '.prompt')).click();
    await obsidian.click('Merge');
    await eventually(() => box.list('projects')).toEqual(['projects/shop (example.com).md']);

    await fromMenu(obsidian, 'Casebook/projects/shop (example.com).md', 'Forget a project');
    await obsidian.sees(trap(2).title, '.modal');
    expect(box.list('notes')).toHaveLength(3);
    await obsidian.click('Move to trash');
    await eventually(() => ['notes', 'raw', 'projects'].flatMap(box.list)).toEqual([]);
    expect(filesUnder(path.join(box.vault, '.trash')).join()).toContain(trap(2).title);
  });
});

describe('the graph and the tables', () => {
  it('colours every lesson whatever the user’s own filter, and restores their options when the graph is closed', async () => {
    const box = await queueBox();
    addSlice(box, 1);
    await box.cli(['distill']);
    box.note('By hand', 'Text.');
    for (const status of ['unconfirmed', 'archived', 'superseded'])
      box.note(status, 'Text.', { kind: 'feedback', status });
    const { page, command } = await open(box);
    const own = {
      search: 'path:Journal',
      colorGroups: [{ query: 'tag:#casebook/gotcha', color: { a: 1, rgb: 0x123456 } }],
    };
    await page.evaluate((options) => (harness.app.graphOptions = options), own);
    await command('graph');
    const nodes = () =>
      page
        .locator('circle')
        .evaluateAll((all) => Object.fromEntries(all.map((one) => [one.dataset.path, one.getAttribute('fill')])));
    await eventually(nodes).toMatchObject({
      'Casebook/notes/By hand.md': '#3e8ef7',
      'Casebook/notes/unconfirmed.md': '#e39ad0',
      'Casebook/notes/archived.md': '#8f6a48',
      'Casebook/notes/superseded.md': '#8d8d8d',
      [`Casebook/notes/${trap(1).title}.md`]: '#123456',
      'Casebook/projects/shop (example.com).md': '#f08c2e',
    });
    expect(Object.keys(await nodes()).join()).not.toMatch(/raw|records|gotchas/);
    await page.evaluate(() => harness.app.workspace.activeLeaf.detach());
    expect(await page.evaluate(() => harness.app.graphOptions)).toEqual(own);
  });

  it('shows the queries to paste where the graph cannot be set', async () => {
    const obsidian = await open(await scratch());
    await obsidian.page.evaluate(() => {
      const { creators } = harness.app.workspace;
      const create = creators.get('graph');
      creators.set('graph', (leaf) => Object.assign(create(leaf), { dataEngine: undefined }));
    });
    await obsidian.command('graph');
    expect(await obsidian.page.innerText('.modal pre')).toMatch(/-path:"Casebook\/raw\/"[^]*status:superseded/);
  });

  it('writes the tables once, and leaves the user’s changes to them', async () => {
    const box = await scratch();
    const obsidian = await open(box);
    await obsidian.command('tables');
    await obsidian.sees('file.inFolder');
    expect(parse(box.read('Lessons.base')).views.map(({ name }) => name)).toEqual([
      'By project',
      'By kind',
      'By recurrence',
      'Unconfirmed',
      'By review state',
    ]);
    const active = () => parse(box.read('Lessons.base')).views[0].filters.or;
    const written = active();
    expect(written.join()).toMatch(/"active".*"accepted".*isEmpty/);
    const released = { or: ['note.status == "active"', '!file.hasProperty("status")'] };
    box.write(path.join(box.folder, 'Lessons.base'), stringify({ views: [{ filters: released }] }));
    await obsidian.command('tables');
    await eventually(active).toEqual(written);
    box.write(path.join(box.folder, 'Lessons.base'), 'views: []\n');
    await obsidian.command('tables');
    await obsidian.sees('views: []');
  });
});

it('asks whether notes that disappeared together were deleted', async () => {
  const box = await scratch();
  for (const name of ['Heron', 'Ibis', 'Egret']) box.note(name, `The ${name} queue drains at night.`);
  await box.cli(['reindex']);
  fs.rmSync(path.join(box.folder, 'notes'), { recursive: true });
  const obsidian = await open(box);
  await obsidian.command('sidebar');
  await obsidian.click('Decide…');
  await obsidian.sees('notes/Heron.md');
  await obsidian.click('I deleted them');
  await eventually(async () => (await box.cli(['missing'])).stdout).toContain('Nothing is missing');
});
