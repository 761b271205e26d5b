import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { isPaused } from '../../src/capture/privacy/consent';
import { rerunRequest } from '../../src/distill/runner/lock';
import { spendByDay, spentToday } from '../../src/models/ledger';
import { transcript } from '../capture/transcript-builder';
import { addSlice, answerTraps, numbers, queueBox, trap } from '../distill/queue-support';
import { DUMMY_KEY } from '../support/sandbox';
import { httpError, requestText, schemaOf, toolUse } from '../support/scripted-api';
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

/** The reply to the given call comes only once the returned function is called. */
function holdCall(box, call) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  box.api.answer = (body) => (box.sent().length === call ? released.then(() => answerTraps(body)) : answerTraps(body));
  return release;
}

function refuseOtherKeys(box) {
  const isKnown = () => box.api.requests.at(-1).headers['x-api-key'] === DUMMY_KEY;
  box.api.answer = (body) => (isKnown() ? answerTraps(body) : httpError(401, 'authentication_error'));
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

it('leads from a missing key, a rejected key and a spent cap to the field that fixes each', async () => {
  const box = await queueBox({ dailyBudget: 0 });
  refuseOtherKeys(box);
  addSlice(box, 1);
  const obsidian = await withSidebar(box, {});
  const answer = async (fix, field, value) => {
    await obsidian.click(fix);
    await obsidian.setting(field).locator('input').fill(value);
    await obsidian.click('Save and retry');
  };
  await obsidian.sees('no API key on this device');
  await answer('Enter a key…', 'API key', 'a-wrong-key');
  await answer('Raise the cap…', 'Daily cap', 'lots');
  await obsidian.sees('This must be a number, 0 or more.', '.modal');
  await obsidian.setting('Daily cap').locator('input').fill('2');
  await obsidian.click('Save and retry');

  await obsidian.sees('The API key was not accepted', '.casebook-alert');
  await obsidian.sees('needs attention', '.status-bar');
  expect(await obsidian.page.innerText('body')).not.toMatch(/401|authentication_error|dailyBudget/);
  await answer('Enter a key…', 'API key', DUMMY_KEY);
  await obsidian.sees(trap(1).title, '.casebook-sidebar');
  await obsidian.sees(/\$0\.\d+ of \$2\.00/);
});

it('keeps the call under way on Stop, goes on with new sessions, and resumes the rest on a click', async () => {
  const box = await queueBox();
  const release = holdCall(box, 2);
  numbers(3).forEach((number) => addSlice(box, number));
  const obsidian = await withSidebar(box);
  await obsidian.sees('Distilling 1/3', '.status-bar');
  await eventually(box.sent).toEqual([1, 2]);
  await obsidian.click('Stop');
  await obsidian.sees('Stopping when');
  release();
  await obsidian.sees('1 source left', '.casebook-alert');
  await obsidian.sees(trap(2).title, '.casebook-sidebar');

  addSlice(box, 4);
  await obsidian.sees(trap(4).title, '.casebook-sidebar');
  await obsidian.click('Resume');
  await obsidian.sees(trap(3).title, '.notice');
  expect(box.sent()).toEqual([1, 2, 4, 3]);
});

it('answers a click during a background run with what that run learned', async () => {
  const box = await queueBox();
  const release = holdCall(box, 1);
  addSlice(box, 1);
  const obsidian = await withSidebar(box);
  await eventually(box.sent).toEqual([1]);
  const clicked = obsidian.command('distil');
  await eventually(() => rerunRequest(box.machine()).isRaised()).toBe(true);
  release();
  await clicked;
  await obsidian.sees(trap(1).title, '.notice');
  expect(box.sent()).toEqual([1]);
});

it('reads a note that was just edited when it is asked to distil', async () => {
  const box = await queueBox();
  const file = path.join(box.folder, 'raw/Journal.md');
  box.write(file, `${trap(1).error}\n`);
  await box.cli(['distill']);
  fs.appendFileSync(file, `\n${trap(2).error}\n`);
  const obsidian = await withSidebar(box);
  await obsidian.sees('1 waiting', '.casebook-health');
  await obsidian.sees('Being edited');
  await obsidian.click('Distil now');
  await obsidian.sees(trap(2).title, '.notice');
  await obsidian.click('Distil now');
  await obsidian.sees('nothing new to distil', '.notice');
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
  await obsidian.sees('21 sources still waiting', '.notice');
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

it('pays once for each past session across Stop and Resume, and drops a project that is switched off', async () => {
  const box = await queueBox({ dailyBudget: 0 });
  const release = holdCall(box, 1);
  [2, 3].forEach((number) => pastSession(box, number));
  pastSession(box, 1, '/work/client');
  pastSession(box, 4, '/work/secret');
  const obsidian = await open(box, WITH_KEY);
  const toggle = (project) => obsidian.setting(project).getByRole('switch');
  const alerts = obsidian.page.locator('.casebook-alert', { hasText: /unfinished|held/ });
  await obsidian.command('backfill');
  await obsidian.sees(/2 sessions · about \$/);
  await toggle('/work/secret').click();
  expect(box.list('raw')).toEqual([]);
  await obsidian.click('Start');
  await eventually(box.sent).toEqual([3]);
  await obsidian.sees('3 waiting', '.casebook-health');
  expect(await alerts.count()).toBe(0);
  await obsidian.click('Stop');
  release();
  await obsidian.sees(trap(3).title, '.notice');
  await obsidian.sees('with 2 slices left');
  const [{ cost: oneCall }] = spendByDay(box.machine());

  await obsidian.click('Resume…');
  expect(await toggle('/work/secret').getAttribute('aria-checked')).toBe('false');
  await toggle('/work/client').click();
  await obsidian.click('Resume');
  await obsidian.sees(trap(2).title, '.notice');
  await obsidian.sees('Queue');
  await obsidian.sees('Empty', '.casebook-health');
  expect([box.sent(), await alerts.count(), spentToday(box.machine())]).toEqual([[3, 2], 0, 0]);
  expect(spendByDay(box.machine())[0].cost).toBeCloseTo(2 * oneCall, 6);

  await obsidian.command('backfill');
  await toggle('/work/secret').click();
  await obsidian.click('Start');
  await obsidian.sees(trap(1).title, '.notice');
});

it('names a wrong key during the first backfill, in the set-up check too, until it is replaced', async () => {
  const box = await queueBox();
  refuseOtherKeys(box);
  [1, 2].forEach((number) => pastSession(box, number));
  const obsidian = await open(box, { ...WITH_KEY, secrets: { anthropic: 'a-wrong-key' } });
  await obsidian.command('backfill');
  await obsidian.click('Start');
  await obsidian.sees('The API key was not accepted', '.casebook-alert');
  // A retry makes no call for past sessions, and so proves nothing about the key.
  await obsidian.command('distil');
  await obsidian.command('doctor');
  await obsidian.setting('Backend').getByLabel('Failed').waitFor();
  await obsidian.click('Enter a key…');
  await obsidian.setting('API key').locator('input').fill(DUMMY_KEY);
  await obsidian.click('Save and retry');
  await obsidian.page.locator('.casebook-alert', { hasText: 'API key' }).waitFor({ state: 'detached' });
  await obsidian.click('Leave them');
  await obsidian.sees('Empty', '.casebook-health');
  expect(box.sent()).toEqual([2]);
});

it('saves the picked session, and names its lessons or the reason for none, also the second time', async () => {
  const box = await queueBox();
  [1, 2].forEach((number) => pastSession(box, number));
  transcript({ cwd: box.project }).user('Good morning').assistant('Good morning.').write(box);
  const obsidian = await open(box, WITH_KEY);
  const save = async (title) => {
    await obsidian.page.evaluate(() => document.querySelector('.notice-container').replaceChildren());
    await obsidian.command('save');
    await (await obsidian.sees(title, '.prompt')).click();
    await obsidian.sees('Saved to Casebook/raw/', '.notice');
  };
  await save('Fix build 2.');
  await obsidian.sees(trap(2).title, '.notice');
  await save('Good morning');
  await obsidian.sees('No lesson. The model found nothing worth keeping.', '.notice');
  await save('Fix build 2.');
  await (await obsidian.sees(trap(2).title, '.notice')).click();
  await obsidian.sees(trap(2).cause, '.markdown-source-view');
  expect(box.sent()).toEqual([2]);
});

it('never saves an older session in place of the current one without asking', async () => {
  const box = await queueBox({ exclude: ['/work/client'] });
  const longAgo = new Date(Date.now() - 20 * 86_400_000);
  fs.utimesSync(pastSession(box, 1), longAgo, longAgo);
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('save');
  await obsidian.sees('20 days ago', '.prompt');
  await obsidian.page.keyboard.press('Escape');

  pastSession(box, 2, '/work/client');
  await obsidian.command('save');
  await obsidian.sees(/Nothing was saved.*\/work\/client.*Excluded projects/, '.notice');
  await obsidian.click('Pick another…');
  await obsidian.sees('Fix build 1.', '.prompt');
  expect([box.list('raw'), box.sent()]).toEqual([[], []]);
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

it('opens the sidebar from the status bar, and pauses capture only by name', async () => {
  const box = await queueBox();
  addSlice(box, 1);
  const obsidian = await open(box);
  await (await obsidian.sees('needs attention', '.status-bar')).click();
  await obsidian.sees('no API key', '.casebook-sidebar');
  expect(isPaused(box.machine())).toBe(false);

  await obsidian.click('Pause capture');
  await obsidian.sees('never captured', '.casebook-alert');
  await (await obsidian.sees('Capture paused', '.status-bar')).click();
  await eventually(() => box.list('records').map(box.read).join()).toContain('"paused"');
  expect(isPaused(box.machine())).toBe(true);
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
