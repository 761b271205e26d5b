import path from 'node:path';
import { expect, it } from 'vitest';
import { readActivity } from '../../src/machine/activity';
import { capture } from '../capture/slices';
import { transcript } from '../capture/transcript-builder';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';
import { useObsidian } from './harness/fixture';

const open = useObsidian();

async function stocked() {
  const box = await scratch();
  box.write(path.join(box.folder, 'projects/shop.md'), `---\nkeys: [${box.project}]\n---\n`);
  box.note('Run migrations first', 'Before any deploy.', { kind: 'procedure' });
  box.note('The kestrel database locks', 'A migration holds its lock.', { kind: 'gotcha', project: 'shop' });
  box.note('Migrate by hand', 'No longer.', { kind: 'procedure', status: 'superseded' });
  box.write(path.join(box.vault, 'Today.md'), '');
  return box;
}

it('searches as you type, filters from the keyboard, and opens the note', async () => {
  const obsidian = await open(await stocked());
  const { keyboard } = obsidian.page;
  const titles = () => obsidian.page.locator('.suggestion-title').allInnerTexts();
  await obsidian.command('search');
  await obsidian.page.locator('.prompt-input').pressSequentially('migr');
  await eventually(titles).toEqual(['Run migrations first', 'The kestrel database locks', 'Migrate by hand']);
  expect(await obsidian.page.locator('.suggestion-highlight').allInnerTexts()).toEqual(['migr', 'migr', 'Migr']);
  await keyboard.press('Control+p');
  await eventually(titles).toEqual(['Run migrations first', 'Migrate by hand']);
  await obsidian.page.getByLabel('Any project').selectOption('');
  await keyboard.press('Control+k');
  await keyboard.press('Control+k');
  await eventually(titles).toEqual(['The kestrel database locks']);
  await keyboard.press('Enter');
  await obsidian.sees('A migration holds its lock.', '.markdown-source-view');
});

it('switches to past sessions with Tab, and opens one at the matching line', async () => {
  const box = await stocked();
  const said = 'The migration held its lock.';
  const [slice] = (await capture(box, transcript().user('Why is it slow?').assistant(`I see.\n\n${said}`))).slices;
  const obsidian = await open(box);
  await obsidian.command('search');
  await obsidian.page.locator('.prompt-input').pressSequentially('migration');
  await obsidian.page.keyboard.press('Tab');
  await obsidian.sees(`assistant: ${said}`, '.suggestion-note');
  await obsidian.page.keyboard.press('Enter');
  await obsidian.sees(said, '.markdown-source-view');
  expect(await obsidian.page.evaluate('window.openedAtLine')).toBe(box.read(slice).split('\n').indexOf(said));
});

it('lists the newest lessons before anything is typed', async () => {
  const box = await scratch();
  for (let day = 1; day <= 25; day++) box.note(`Day ${day}`, 'Text.', { created: `2026-03-${`0${day}`.slice(-2)}` });
  const obsidian = await open(box);
  await obsidian.command('search');
  const titles = Array.from({ length: 20 }, (_, at) => `Day ${25 - at}`);
  await eventually(() => obsidian.page.locator('.suggestion-title').allInnerTexts()).toEqual(titles);
});

it('inserts a link into the open note', async () => {
  const obsidian = await open(await stocked());
  await obsidian.open('Today.md');
  await obsidian.command('search');
  await obsidian.page.locator('.prompt-input').fill('kestrel');
  await obsidian.sees('The kestrel database locks');
  await obsidian.page.keyboard.press('Shift+Enter');
  const typed = await obsidian.page.evaluate(() => harness.app.workspace.activeEditor.editor.getValue());
  expect(typed).toBe('[[The kestrel database locks]]');
});

it('shows exactly what the hook injects, only in the lesson’s project, and lists that recall with its reason', async () => {
  const box = await stocked();
  const prompt = 'why does the kestrel database lock?';
  const obsidian = await open(box);
  await obsidian.command('preview');
  await obsidian.page.getByLabel('Prompt').fill(prompt);
  await obsidian.sees('Nothing would be added');
  await obsidian.page.locator('.modal select').selectOption('shop');
  const shown = await obsidian.page.locator('.casebook-injected').textContent();
  expect(readActivity(box.machine())).toEqual([]);
  expect(shown).toBe((await box.hook('UserPromptSubmit', { prompt })).context);

  await obsidian.click('Close');
  await obsidian.command('sidebar');
  await obsidian.userReturns();
  await obsidian.sees('Matched a prompt · Just now · shop');
  expect(await obsidian.page.getByLabel(/^Recalls, .*: 1$/).count()).toBe(1);
  expect(await obsidian.page.getByRole('region', { name: 'Lessons by project' }).innerText()).toMatch(/shop\s+1/);
});
