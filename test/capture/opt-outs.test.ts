import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { isPaused, markDisabled, mayCapture, optOutSession, OPTED_OUT } from '../../src/capture/privacy/consent';
import { markPending } from '../../src/capture/pending';
import { configure } from '../../src/machine/machine';
import { parseSetting } from '../../src/machine/settings';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { capture, loseState, rawText, repository, said, slicesIn, storedText, turnsOf } from './slices';
import { transcript } from './transcript-builder';

const exchange = (session, word) => session.user(`${word} question`).assistant(`${word} answer`);
const named = (box, session) => ({ sessionId: session.sessionId, transcript: session.write(box), cwd: session.cwd });
const stop = (box, session) => markPending(box.machine(), named(box, session));
const prompts = (box) =>
  slicesIn(box)
    .flatMap(({ turns }) => said(turns, 'user'))
    .sort();

test('never reads a paused span, even through a fork after ~/.casebook is lost', async () => {
  const box = await scratch();
  const session = exchange(transcript(), 'early');
  await box.cli(['pause']);
  expect(isPaused(box.machine())).toBe(true);
  session.user('hidden question');
  await box.cli(['resume']);
  exchange(session.assistant('hidden answer'), 'late');
  loseState(box);
  await capture(box, session.fork(), 'backfill');
  expect(prompts(box)).toEqual(['early question', 'late question']);
  expect(storedText(box)).not.toContain('hidden');
  expect(isPaused(box.machine())).toBe(false);
});

test('withholds what a session said while paused even if its clock was wrong', async () => {
  const box = await scratch();
  const session = exchange(transcript({ start: 0 }), 'early');
  stop(box, session);
  await box.cli(['pause']);
  stop(box, exchange(session, 'hidden'));
  await box.cli(['resume']);
  stop(box, exchange(session, 'late'));
  await capture(box, session);
  expect(prompts(box)).toEqual(['early question', 'late question']);
});

test('does not let a pause on one machine withhold the sessions of another', async () => {
  const [laptop, desktop] = [await scratch(), await scratch()];
  await laptop.cli(['pause']);
  fs.cpSync(laptop.folder, desktop.folder, { recursive: true });
  expect((await capture(desktop, exchange(transcript(), 'open'))).slices).toHaveLength(1);
});

test.each([true, false])('never reads a disabled span of a resumed session (ended cleanly: %s)', async (ended) => {
  const box = await scratch();
  const session = exchange(transcript(), 'early');
  stop(box, session);
  markDisabled(box.machine(), named(box, session));
  exchange(session, 'hidden').write(box);
  if (ended) markDisabled(box.machine(), { ...named(box, session), ended });
  stop(box, session);
  exchange(session, 'late').write(box);
  await capture(box, box.write('copy.jsonl', session.text()), 'imported');
  expect(prompts(box)).toEqual(['early question', 'late question']);
  expect(storedText(box)).not.toContain('hidden');
});

test("does not read a disabled session through its subagent's transcript", async () => {
  const box = await scratch();
  const session = exchange(transcript(), 'hidden');
  markDisabled(box.machine(), { ...named(box, session), ended: true });
  const subagent = transcript({ sessionId: session.sessionId }).assistant('hidden finding', { isSidechain: true });
  expect((await capture(box, box.write('agent-1.jsonl', subagent.text()), 'imported')).slices).toEqual([]);
});

test('keeps a session off for good, with the forks made of it afterwards', async () => {
  const box = await scratch();
  const session = exchange(transcript(), 'hidden');
  optOutSession(box.machine(), session.sessionId, session.write(box));
  expect(mayCapture(box.machine(), session)).toBe(false);
  exchange(session, 'also hidden').write(box);
  await sleep(20);
  expect((await capture(box, exchange(session.fork(), 'forked'))).skipped).toBe(OPTED_OUT);
  loseState(box);
  expect((await capture(box, exchange(session, 'resumed'), 'backfill')).skipped).toBe(OPTED_OUT);
});

test('goes on capturing a session whose fork was turned off', async () => {
  const box = await scratch();
  const parent = exchange(transcript(), 'shared');
  await capture(box, parent);
  const fork = exchange(parent.fork(), 'hidden');
  optOutSession(box.machine(), fork.sessionId, fork.write(box));
  await capture(box, exchange(parent, 'late'));
  expect(prompts(box)).toEqual(['late question', 'shared question']);
});

test('withholds the whole session when its opt-out is damaged', async () => {
  const box = await scratch();
  const session = exchange(transcript(), 'hidden');
  markDisabled(box.machine(), named(box, session));
  fs.writeFileSync(filesUnder(path.join(box.machine().home, 'opt-outs'))[0], '{"spa');
  expect((await capture(box, session)).skipped).toBe(OPTED_OUT);
});

test.each([
  [{ exclude: ['example.com/acme/app'] }, false],
  [{ exclude: ['git@example.com:Acme/app.git'] }, false],
  [{ exclude: ['example.com/acme'] }, false],
  [{ exclude: ['~/clients/'] }, false],
  [{ exclude: ['~/other-clone'] }, false],
  [{ exclude: ['clients'] }, false],
  [{ exclude: ['acme/app'] }, false],
  [{ exclude: ['clients\\app'] }, false],
  [{ exclude: ['~/client', 'example.com/acme/ap'] }, true],
  [{ allow: ['~/clients/app'] }, true],
  [{ allow: ['app'] }, false],
  [{ allow: ['~/clients'], exclude: ['example.com/acme/app'] }, false],
])('with %j, captures a subfolder of the project: %s', async (config, expected) => {
  const box = await scratch({ config });
  repository(box, 'home/other-clone', 'https://example.com/acme/app');
  const cwd = path.join(repository(box, 'home/clients/app', 'https://example.com/acme/app'), 'src');
  fs.mkdirSync(cwd);
  expect(mayCapture(box.machine(), { sessionId: 's', cwd })).toBe(expected);
  expect((await capture(box, exchange(transcript({ cwd }), 'any'), 'imported')).slices.length > 0).toBe(expected);
});

test('excludes a folder that has a comma in its name', async () => {
  const box = await scratch({ config: parseSetting('exclude', '~/other, ~/clients/Acme, Inc') });
  const may = (folder) => mayCapture(box.machine(), { sessionId: 's', cwd: path.join(box.home, 'clients', folder) });
  expect([may('Acme, Inc/app'), may('Bolt')]).toEqual([false, true]);
});

test('does not catch up on what a project said while it was excluded', async () => {
  const box = await scratch({ config: { exclude: ['/home/dev/app'] } });
  const session = exchange(transcript(), 'hidden');
  expect(stop(box, session)).toBe(false);
  configure(box.machine(), { exclude: [] });
  await capture(box, exchange(session, 'late'));
  expect(prompts(box)).toEqual(['late question']);
});

test('leaves out what a session does inside an excluded project', async () => {
  const box = await scratch({ config: { exclude: ['/home/dev/client'] } });
  const session = transcript().user('first').use('cd', 'Bash', { command: 'cd ../client && make hidden' });
  session.cwd = '/home/dev/client';
  session.result('cd', 'hidden', true).assistant('hidden');
  session.cwd = '/home/dev/app';
  session.user('second').edit('/home/dev/client/a.ts', 'hidden', 'also hidden').assistant('hidden').user('third');
  session.call('Grep', { pattern: 'hidden', path: '/home/dev/client' }).assistant('hidden');
  await capture(box, session);
  expect(prompts(box)).toEqual(['first', 'second', 'third']);
  expect(rawText(box)).not.toContain('hidden');
});

test.each([
  ['cat /home/dev/client/plan.md', false],
  ['cat ../client/plan.md | head', false],
  ['git -C ~/clients/acme log', false],
  ['grep -r price "$HOME/clients"', false],
  ['bash -c "ls ~/clients"', false],
  ['cat "/srv/Big Client/plan.md"', false],
  ['cat /srv/Big\\ Client/plan.md', false],
  ['Get-Content D:\\clients\\plan.md', false],
  ['cat /home/dev/client-kit/README.md ../app/client/a.ts 2>/dev/null', true],
])('after the command %j, keeps the exchange: %s', async (command, isKept) => {
  const box = await scratch({
    config: { exclude: ['/home/dev/client', '~/clients', '/srv/Big Client', 'D:\\clients'] },
  });
  await capture(box, transcript().user('first').bash(command, '').assistant('The price is 7731.').user('second'));
  expect(prompts(box)).toEqual(['first', 'second']);
  expect(rawText(box).includes('7731')).toBe(isKept);
});

test('stores no private text, nor what Claude repeats of it in a later slice', async () => {
  const box = await scratch();
  const session = transcript().user('Log in <private>as agent-7731 please</private> now.').user('And?');
  await capture(box, session);
  session.bash('login agent-7731', 'no agent-7731', true).assistant('Used agent-7731. <private>more</private>');
  await capture(box, session);
  expect(storedText(box)).not.toMatch(/7731|please|more/);
  expect(rawText(box)).toContain('Used [REDACTED].');
});

test('leaves out the answer to a prompt that was private as a whole', async () => {
  const session = transcript().user('<private>My diagnosis?</private>').assistant('It is flu.').user('Back to work.');
  expect(await turnsOf(session)).toEqual([{ speaker: 'user', text: 'Back to work.' }]);
});
