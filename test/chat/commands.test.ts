// Through the built hook, as Claude Code sends it.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { noteLearned } from '../../src/notes/news';
import { refreshVault } from '../../src/refresh/refresh';
import { withRunnableCommands } from '../../src/setup/runnable';
import { prompt } from '../support/events';
import { startServer } from '../support/mcp-client';
import { CHECKOUT, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';

async function inSession(options?) {
  const box = await scratch(options);
  const session_id = 'one';
  const send = async ([event, fields], how?) => (await box.hook(event, { session_id, ...fields }, how)).output;
  const slash = async (name, command_args = '') =>
    (await send(['UserPromptExpansion', { command_name: `casebook:${name}`, command_args }])).reason;
  return { box, send, slash };
}

it('reviews by the numbers that were shown, and undoes', async () => {
  const { box, slash } = await inSession();
  for (const title of ['Alpha', 'Beta']) box.note(title, 'Text.', { status: 'review', project: box.project });
  box.note('Gamma', 'Text.', { status: 'review', project: 'example.com/other' });
  expect(await slash('review', 'accept all')).toContain('Nothing was changed');
  const list = await slash('review');
  expect(list).toContain('Other projects have 1 lesson');
  expect(list).not.toContain('Gamma');
  const second = /^2\. +(\w+)/m.exec(list)[1];

  box.note('Aardvark', 'Came later.', { status: 'review', project: box.project, seen: 9 });
  expect(await slash('review', 'accept 3')).toBe('The list has no 3, so nothing was changed.');
  expect(await slash('review', 'accept 2')).toBe(`Accepted "${second}".`);
  expect(await slash('status')).toContain('1 active, 3 to review');
  expect(await slash('undo')).toBe(`No longer accepted: "${second}".`);
  expect(await slash('undo')).toBe('There is nothing to undo.');
});

it('tells a project once what was learned in it, and how many lessons wait', async () => {
  const { box, send } = await inSession();
  box.note('Prices are in cents', 'Never floats.', { project: box.project });
  box.note('A guess', 'From a page.', { status: 'review' });
  const { lessons } = await refreshVault(box.vaultFolder());
  noteLearned(box.machine(), box.project, [lessons.find(({ status }) => status === 'active')], false);

  expect(await send(prompt('Good morning'), { cwd: box.home })).toEqual({});
  expect(await send(prompt('Good morning'), { env: { CLAUDE_CODE_SESSION_ATTENDED: '0' } })).toEqual({});
  expect(await send(prompt('Good morning'))).toEqual({
    systemMessage: 'Casebook learned "Prices are in cents". 1 lesson waits for you in /casebook:review.',
  });
  expect(await send(prompt('Good morning'))).toEqual({});

  const start = async () => (await send(['SessionStart', { source: 'resume' }])).systemMessage ?? '';
  expect(await start()).toContain('1 lesson waits');
  expect(await start()).not.toContain('waits');
});

it('says so when a save gave no lesson', async () => {
  const { box, send } = await inSession();
  noteLearned(box.machine(), box.project, [], true);
  expect((await send(prompt('Go on'))).systemMessage).toBe('Casebook found no new lesson in what you saved.');
});

it('keeps no word of a prompt in a session that is not captured', async () => {
  const { box, send, slash } = await inSession();
  await slash('off');
  await send(prompt('The merger is next week'));
  expect(filesUnder(box.home).filter((file) => fs.readFileSync(file, 'utf8').includes('merger'))).toEqual([]);
});

it('lists the lessons of this project, newest first', async () => {
  const box = await scratch();
  box.note('Older', 'Text.', { last_seen: '2026-01-01' });
  box.note('Newer', 'Text.', { last_seen: '2026-02-01', kind: 'gotcha', project: box.project });
  box.note('Elsewhere', 'Text.', { last_seen: '2025-01-01', project: 'example.com/other' });
  box.note('Waiting', 'Text.', { status: 'review' });
  const titles = async (...args) =>
    JSON.parse((await box.cli(['list', '--json', ...args])).stdout).map((one) => one.title);
  expect(await titles()).toEqual(['Newer', 'Older']);
  expect(await titles('--all')).toEqual(['Newer', 'Older', 'Elsewhere']);
  expect(await titles('--status', 'review')).toEqual(['Waiting']);
  expect((await box.cli(['list', '--limit', '1'])).stdout).toMatch(
    /Newer \(gotcha.*\n1 of 2 lessons here\. 1 to review/,
  );
});

it.skipIf(process.platform === 'win32')('names a command that runs, for a user who has none on the PATH', async () => {
  const box = await scratch({ connected: false });
  await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  const plugin = path.join(box.claudeDir, 'skills/casebook');
  const message = withRunnableCommands('Run `casebook list`.', box.env, plugin);
  expect(message).toBe('Run `~/.claude/skills/casebook/bin/casebook list`.');
  const withoutNode = { env: { PATH: '/nowhere' } };
  expect((await box.run('/bin/sh', ['-c', message.split('`')[1]], withoutNode)).stdout).toBe('0 lessons here.\n');

  const linked = { PATH: path.dirname(box.write('npm/casebook', '')) };
  expect(withRunnableCommands('Run `casebook list`.', linked, plugin)).toBe('Run `casebook list`.');

  fs.rmSync(box.vault, { recursive: true });
  expect((await box.hook('SessionStart')).output.systemMessage).toContain(`${CHECKOUT}dist/bin/casebook`);
});

it("undoes this project's last change, and not a later one in another", async () => {
  const { box, send, slash } = await inSession();
  const elsewhere = async (name, command_args = '') =>
    (await send(['UserPromptExpansion', { command_name: `casebook:${name}`, command_args }], { cwd: box.home })).reason;
  box.note('Ours', 'Text.', { status: 'review', project: box.project });
  box.note('Theirs', 'Text.', { status: 'review', project: box.home });
  for (const type of [slash, elsewhere]) for (const args of ['', 'accept all']) await type('review', args);
  expect(await slash('undo')).toBe('No longer accepted: "Ours".');
  expect(await slash('undo')).toBe('There is nothing to undo.');
  expect(await elsewhere('undo')).toBe('No longer accepted: "Theirs".');
});

it('tells each project how many lessons its own review lists', async () => {
  const { box, send } = await inSession();
  const start = async (cwd) => (await send(['SessionStart', { source: 'resume' }], { cwd })).systemMessage ?? '';
  box.note('Ours', 'Text.', { status: 'review', project: box.project });
  await refreshVault(box.vaultFolder());
  expect(await start(box.home)).not.toContain('wait');
  box.note('Global', 'Text.', { status: 'review' });
  await refreshVault(box.vaultFolder());
  expect(await start(box.home)).toContain('1 lesson waits');
  expect(await start(box.project)).toContain('2 lessons wait');
});

it.each([
  ['a prompt', prompt('Good morning')],
  ['the start', ['SessionStart', { source: 'resume' }]],
])('takes "forget that" to mean the lesson that was announced at %s', async (_, event) => {
  const { box, send } = await inSession();
  for (const title of ['Prices are in cents', 'Rates are sorted']) box.note(title, 'Text.', { project: box.project });
  const [lesson] = (await refreshVault(box.vaultFolder())).lessons;
  noteLearned(box.machine(), box.project, [lesson], false);
  expect((await send(event)).systemMessage).toContain('Casebook learned');
  const quote = '그거 틀렸어, 잊어줘';
  await send(prompt(quote));
  const server = await startServer(box, { session: 'one' });
  expect((await server.call('retire', { name: lesson.title, quote })).text).toContain('Casebook retired');
  await server.close();
});
