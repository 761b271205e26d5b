import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { isPaused } from '../../src/capture/privacy/consent';
import { transcript } from '../capture/transcript-builder';
import { addSlice, answerTraps, numbers, queueBox, trap } from '../distill/queue-support';
import { DUMMY_KEY } from '../support/sandbox';
import { httpError, never, requestText, schemaOf, toolUse } from '../support/scripted-api';
import { eventually } from '../support/wait';
import { useObsidian } from './harness/fixture';
import { WITH_KEY } from './harness/launch';

const open = useObsidian();

async function withSidebar(box, options = WITH_KEY) {
  const obsidian = await open(box, options);
  await obsidian.command('sidebar');
  return obsidian;
}

function pastSession(box, number, cwd = box.project) {
  const { command, error, cause, fix } = trap(number);
  const start = Date.now() - number * 3_600_000;
  return transcript({ cwd, start })
    .user(`Fix build ${number}.`)
    .bash(command, error, true)
    .assistant(cause)
    .bash(fix)
    .assistant('Fixed.')
    .write(box);
}

it('distils what the real client left, with the key from secret storage, and the next session knows it', async () => {
  const box = await queueBox();
  const { title, error, cause } = trap(1);
  box.api.answer = (body) => schemaOf(body) && answerTraps(body);
  box.write(path.join(box.claudeDir, 'settings.json'), { permissions: { allow: ['Bash'] } });
  box.write('project/build.sh', `[ "$1" = fixed ] || { echo "${error}"; exit 1; }`);
  box.api.script['mend the build'] = [
    toolUse('Bash', { command: 'sh build.sh' }),
    [`The cause: ${cause}`, toolUse('Bash', { command: 'sh build.sh fixed' })],
    'Fixed.',
  ];
  // The sessions have a key of their own, which must never pay for distilling.
  const obsidianKey = 'dummy-key-that-only-obsidian-has';
  fs.rmSync(path.join(box.home, '.casebook'), { recursive: true });
  const obsidian = await open(box);
  await obsidian.command('connect');
  await obsidian.page.getByLabel('Who pays').selectOption('api');
  await obsidian.setting('API key').locator('input').fill(obsidianKey);
  await obsidian.click('Connect');
  await obsidian.sees('Lessons appear here');

  expect((await box.claude(['-p', 'mend the build'])).code).toBe(0);
  await obsidian.sees(title, '.casebook-sidebar');
  const own = box.api.requests.filter(({ body }) => schemaOf(body));
  expect(own.map(({ headers }) => [headers['x-api-key'], headers['x-sent-by']])).toEqual([
    [obsidianKey, 'requestUrl'],
    [obsidianKey, 'requestUrl'],
  ]);

  expect((await box.claude(['-p', 'good morning'])).code).toBe(0);
  const next = box.api.requests.findLast(({ body }) => requestText(body).includes('good morning'));
  expect(requestText(next.body)).toContain(title);
});

it('distils through `claude -p` too', async () => {
  const box = await queueBox({ backend: 'cli' });
  addSlice(box, 1);
  const obsidian = await withSidebar(box);
  await obsidian.sees(trap(1).title);
  expect(box.api.requests[0].headers['user-agent']).toContain('claude-cli');
});

it('says that it has no key, then that the key is refused, and keeps the slice for a retry', async () => {
  const box = await queueBox();
  box.api.answer = () => httpError(401, 'authentication_error');
  addSlice(box, 1);
  const obsidian = await withSidebar(box, {});
  await obsidian.sees('no API key on this device');
  await obsidian.sees('needs attention', '.status-bar');
  await obsidian.openSettings();
  await obsidian.setting('API key').locator('input').fill(DUMMY_KEY);
  await obsidian.command('distil');
  await obsidian.sees('The API key was not accepted', '.casebook-alert');

  box.api.answer = answerTraps;
  await obsidian.click('Retry');
  await obsidian.sees(trap(1).title, '.casebook-sidebar');
  await obsidian.sees(/\$0\.\d+ of \$1\.00/);
});

it('shows progress, stops on a click, and does not start again by itself', async () => {
  const box = await queueBox();
  box.api.answer = (body) => (box.sent().length === 2 ? never() : answerTraps(body));
  numbers(3).forEach((number) => addSlice(box, number));
  const obsidian = await withSidebar(box);
  await obsidian.sees('1 of 3');
  await obsidian.sees('Distilling 1/3', '.status-bar');
  await eventually(box.sent).toEqual([1, 2]);
  await obsidian.click('Stop');
  await obsidian.sees('2 waiting', '.status-bar');
  addSlice(box, 4);
  await obsidian.sees('3 waiting', '.status-bar');
  expect(box.sent()).toEqual([1, 2]);
});

it('holds a bulk arrival until the user has seen its cost', async () => {
  const box = await queueBox();
  const turns = (number) => [{ speaker: 'user', text: `Hello ${number}` }];
  numbers(21).forEach((number) =>
    addSlice(box, number, { arrival: 'imported', ...(number > 1 && { turns: turns(number) }) }),
  );
  const obsidian = await withSidebar(box);
  await obsidian.sees(/21 sources held for your go-ahead, at about \$0\.\d+/);
  await obsidian.command('distil');
  await obsidian.sees('nothing new to distil', '.notice');
  expect(box.sent()).toEqual([]);
  await obsidian.click('Go ahead…');
  await obsidian.click('Distil');
  await obsidian.sees(trap(1).title, '.casebook-sidebar');
});

it("leaves another desktop's slice to it, until this one takes over", async () => {
  const box = await queueBox();
  addSlice(box, 1, { device: 'other-desktop' });
  const obsidian = await withSidebar(box);
  await obsidian.sees('left to another device');
  expect(box.sent()).toEqual([]);
  await obsidian.click('Take over');
  await obsidian.click('Take over');
  await obsidian.sees(trap(1).title, '.casebook-sidebar');
  expect(box.sent()).toEqual([1]);
});

it('learns from the chosen projects’ past sessions on their own budget, and resumes after a stop', async () => {
  const box = await queueBox({ dailyBudget: 0 });
  box.api.answer = (body) => (box.sent().length === 2 ? never() : answerTraps(body));
  [1, 2].forEach((number) => pastSession(box, number));
  pastSession(box, 3, '/work/client');
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('backfill');
  await obsidian.sees(/2 sessions · about \$/);
  await obsidian.setting('/work/client').getByRole('switch').click();
  expect(box.list('raw')).toEqual([]);
  await obsidian.click('Start');
  await obsidian.sees('1 of 2');
  await eventually(box.sent).toEqual([2, 1]);
  await obsidian.click('Stop');
  await obsidian.sees('Stopped.', '.notice');

  await obsidian.command('backfill');
  await obsidian.setting('/work/client').getByRole('switch').click();
  await obsidian.click('Resume');
  await obsidian.sees(trap(1).title, '.casebook-sidebar');
  expect(box.sent()).toEqual([2, 1, 1]);
});

it('saves the picked session, and says where it is and what it taught', async () => {
  const box = await queueBox();
  [1, 2].forEach((number) => pastSession(box, number));
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('save');
  await obsidian.sees('Fix build 1.', '.prompt');
  await obsidian.page.keyboard.type('build 2.');
  await (await obsidian.sees('Fix build 2.', '.prompt')).click();
  await obsidian.sees('Saved to Casebook/raw/', '.notice');
  await obsidian.sees(trap(2).title, '.notice');
  expect(box.sent()).toEqual([2]);
});

it('distils only the selection of a note, or all of it from the file menu, and leaves the note alone', async () => {
  const box = await queueBox();
  const text = `${trap(1).error}\n\n${trap(2).error}\n`;
  const file = box.write(path.join(box.vault, 'Journal.md'), text);
  const obsidian = await open(box, WITH_KEY);
  await obsidian.open('Journal.md');
  await obsidian.page.evaluate(() =>
    harness.app.workspace.activeEditor.editor.setSelection({ line: 2, ch: 0 }, { line: 3, ch: 0 }),
  );
  await obsidian.command('distil-note');
  await obsidian.sees(`${trap(2).title} (waits for review)`, '.notice');
  expect(box.sent()).toEqual([2]);

  await obsidian.command('review');
  await obsidian.fileMenu('Journal.md');
  await obsidian.page.getByRole('menuitem', { name: 'Distil this note or selection' }).click();
  await obsidian.sees(trap(1).title, '.notice');
  expect(fs.readFileSync(file, 'utf8')).toBe(text);
});

it('pauses capture with one click on the status bar, and resumes with the next', async () => {
  const box = await queueBox();
  const obsidian = await open(box, WITH_KEY);
  await obsidian.click('Pause capture');
  await obsidian.sees('Capture paused', '.status-bar');
  expect(isPaused(box.machine())).toBe(true);
  await eventually(() => box.list('records').map(box.read).join()).toContain('"paused"');
  await obsidian.click('Resume capture');
  await eventually(() => isPaused(box.machine())).toBe(false);
});

it('pushes new lessons to the git remote after distilling', async () => {
  const box = await queueBox();
  const remote = path.join(box.root, 'remote.git');
  await box.run('git', ['init', '--bare', remote]);
  const pushed = async () => (await box.run('git', ['-C', remote, 'log', '--all', '--name-only', '--format='])).stdout;
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('sync');
  await obsidian.setting('Address').locator('input').fill(remote);
  await obsidian.click('Save');
  await eventually(pushed).toContain('records/');
  addSlice(box, 1);
  await eventually(pushed).toContain(trap(1).title);
  expect(await pushed()).not.toContain('raw/');
});
