import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch';
import { capture, said, slicesIn, turnsOf } from './slices';
import { transcript } from './transcript-builder';

/** The turns of a session that ran `subagent` in the background and got `report` from it. */
async function turnsWith(subagent, report) {
  const box = await scratch();
  const session = transcript()
    .user('Find out.')
    .call('Agent', { description: 'Look' }, 'Async agent launched successfully.\nagentId: a1', false)
    .user(`<task-notification>\n<task-id>a1</task-id>\n<result>${report}</result>\n</task-notification>`);
  const file = session.write(box);
  for (const line of subagent.lines) line.isSidechain = true;
  box.write(path.join(file.replace('.jsonl', ''), 'subagents/agent-a1.jsonl'), subagent.text());
  await capture(box, file);
  return slicesIn(box)[0].turns;
}

test("keeps a subagent's report, and each failure that it met with the call that got past it", async () => {
  const subagent = transcript()
    .user('Look')
    .bash('ls')
    .bash('python a.py', 'no python', true)
    .bash('python3 a.py')
    .bash('pwd');
  const turns = await turnsWith(subagent, 'See https://example.com in the README.');
  expect(turns.filter(({ call }) => call?.tool === 'Bash').map(({ call }) => call.input)).toEqual([
    'python a.py',
    'python3 a.py',
  ]);
  expect(turns.at(-1)).toMatchObject({ speaker: 'assistant', text: 'See https://example.com in the README.' });
  expect(said(turns, 'user')).toEqual(['Find out.']);
});

test('marks the report of a subagent that read the web as a page', async () => {
  const subagent = transcript().user('Look').call('WebFetch', { url: 'https://example.com' }, 'Use port 80');
  expect((await turnsWith(subagent, 'The port is 80.')).at(-1)).toMatchObject({
    speaker: 'page',
    text: 'The port is 80.',
  });
});

test("judges a report by its task when the subagent's transcript is gone", async () => {
  const session = transcript()
    .user('Find out.')
    .call('Task', { prompt: 'Search the web for the port' }, 'It is 80.')
    .call('Task', { prompt: 'Read the config' }, 'It is 8080.\nagentId: gone (for resuming)');
  const turns = await turnsOf(session);
  expect([said(turns, 'page'), said(turns, 'assistant')]).toEqual([['It is 80.'], ['It is 8080.']]);
});

test("follows a subagent whose lines stand in the session's own transcript", async () => {
  const inline = { isSidechain: true };
  const session = transcript()
    .user('Find out.')
    .use('task', 'Task', { prompt: 'Look' })
    .use('fetch', 'WebFetch', { url: 'https://example.com' }, inline)
    .result('fetch', '', false, inline)
    .result('task', 'It is 80.');
  expect((await turnsOf(session)).at(-1)).toMatchObject({ speaker: 'page', text: 'It is 80.' });
});
