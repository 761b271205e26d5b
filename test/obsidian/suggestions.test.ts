import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { bash, COMMIT, sessions } from '../automate/sessions';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { structured } from '../support/scripted-api';
import { eventually } from '../support/wait';
import { useObsidian } from './harness/fixture';
import { WITH_KEY } from './harness/launch';

const open = useObsidian();

async function suggesting() {
  const box = await scratch();
  sessions(box, 3, ['commit', ...COMMIT]);
  sessions(box, 3, ['deploy', bash('make deploy')]);
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('sidebar');
  await obsidian.click('Find suggestions');
  await obsidian.sees('transcripts of 6 sessions');
  const pick = (name) => obsidian.page.getByRole('checkbox', { name });
  return { box, obsidian, pick };
}

it('writes exactly the files that it showed, only when asked, and takes each back', async () => {
  const { box, obsidian } = await suggesting();
  await obsidian.click('Select all');
  await obsidian.click('Preview…');
  await obsidian.sees('SKILL.md');
  const shown = await obsidian.page.locator('.modal pre').allTextContents();
  expect(filesUnder(box.project)).toEqual([]);

  await obsidian.click('Install');
  await obsidian.sees('Installed');
  expect(
    filesUnder(box.project)
      .map((file) => fs.readFileSync(file, 'utf8'))
      .sort(),
  ).toEqual(shown.sort());
  await obsidian.click('Undo commit');
  await eventually(() => filesUnder(box.project)).toEqual([path.join(box.project, '.claude/skills/deploy/SKILL.md')]);
  expect(box.api.requests).toEqual([]);
});

it('installs one at user level, polished on request', async () => {
  const { box, obsidian, pick } = await suggesting();
  box.api.answer = (body) => structured(body, { instructions: 'Ship it with `make deploy`.' });
  await pick('deploy').check();
  await obsidian.click('Preview…');
  await obsidian.page.locator('.modal select').selectOption('user');
  await obsidian.page.getByText('Polish', { exact: true }).click();
  await obsidian.sees('Ship it with', '.modal');
  await obsidian.click('Install');
  await eventually(() => fs.readFileSync(path.join(box.claudeDir, 'skills/deploy/SKILL.md'), 'utf8')).toContain(
    'Ship it with',
  );
  expect(filesUnder(box.project)).toEqual([]);
});

it('does not offer a dismissed suggestion again', async () => {
  const { box, obsidian, pick } = await suggesting();
  await obsidian.click('Dismiss commit');
  // The analysis can end before its progress is drawn, so its report shows that it has run.
  const report = path.join(box.folder, 'prompts/Suggestions.md');
  fs.rmSync(report);
  await obsidian.command('suggest');
  await eventually(() => fs.existsSync(report)).toBe(true);
  await obsidian.page.locator('.casebook-job').waitFor({ state: 'detached' });
  expect([await pick('commit').count(), await pick('deploy').count()]).toEqual([0, 1]);
});

it('removes what was installed when it disconnects, or else keeps its Undo in view', async () => {
  const { box, obsidian } = await suggesting();
  await obsidian.click('Select all');
  await obsidian.click('Preview…');
  await obsidian.click('Install');
  await obsidian.sees('Installed');
  await obsidian.command('disconnect');
  await obsidian.setting('Remove the installed suggestions too').getByRole('switch').click();
  await obsidian.click('Disconnect');
  await obsidian.sees('not connected', '.casebook-sidebar');
  await obsidian.click('Undo commit');
  await eventually(() => filesUnder(box.project)).toHaveLength(1);

  await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  await obsidian.command('disconnect');
  await obsidian.sees('deploy', '.modal');
  await obsidian.click('Disconnect');
  await eventually(() => filesUnder(box.project)).toEqual([]);
});
