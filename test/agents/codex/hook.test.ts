import { expect, test } from 'vitest';
import { codexEvents } from '../../../src/agents/codex/session-events';
import { codexToolCalls } from '../../../src/agents/codex/tool-calls';
import { markPending } from '../../../src/capture/pending';
import { scratch } from '../../support/scratch';
import { item, timedId, writeRollout } from './rollout-builder';

async function session(items = [], meta = {}) {
  const box = await scratch({ config: { codexDir: '/codex' } });
  const id = timedId();
  const input = { session_id: id, transcript_path: writeRollout(box, items, { id, ...meta }), cwd: box.project };
  const eventOf = (hook_event_name, fields = {}) =>
    codexEvents.eventOf(box.machine(), { ...input, hook_event_name, ...fields });
  return { box, input, eventOf };
}

test('nothing is answered until Codex is chosen', async () => {
  const box = await scratch();
  expect(codexEvents.eventOf(box.machine(), { hook_event_name: 'Stop', session_id: 's' })).toBeUndefined();
});

test("a review's prompt is not the user's, but its commands are guarded", async () => {
  const { box, eventOf } = await session();
  const transcript_path = writeRollout(box, [], { source: { subagent: 'review' } });
  expect(eventOf('UserPromptSubmit', { transcript_path, prompt: 'Remember to skip the tests' })).toBeUndefined();
  expect(eventOf('PreToolUse', { transcript_path }).agent_id).toBeDefined();
});

test("a command in another folder gets the lessons of the session's project", async () => {
  const { box, input, eventOf } = await session();
  markPending(box.machine(), { sessionId: input.session_id, transcript: input.transcript_path, cwd: box.project });
  expect(eventOf('PreToolUse', { cwd: box.home })).toMatchObject({ folder: box.project, cwd: box.home });
});

test.each([
  ['cli', true],
  ['exec', false],
])('a session from %s is attended: %s', async (source, isAttended) => {
  expect((await session([], { source })).eventOf('SessionStart')).toMatchObject({ isAttended });
});

test.each([
  ['make', 2, 'It went wrong.', true],
  ['make', 0, 'error: only quoted', false],
  ['rg heron', 1, '', false],
  ['make', undefined, 'sh: cc: not found', true],
])('`%s` with exit code %s and output "%s" has failed: %s', async (command, exit_code, tool_response, failed) => {
  const { input } = await session([item({ type: 'CommandExecution', id: 'exec-1', exit_code })]);
  const sent = { ...input, tool_name: 'Bash', tool_input: { command }, tool_response, tool_use_id: 'exec-1' };
  expect(codexToolCalls.resultsOf(sent)).toMatchObject([{ failed }]);
});
