// Made-up history: transcripts in Claude Code's format, and prompts in the log.
import { randomUUID } from 'node:crypto';
import { prepareNotice } from '../../src/automate/notice';
import { logPrompt } from '../../src/automate/prompt-log';
import { transcript } from '../capture/transcript-builder';

export const bash = (command, output = 'done') => ({ name: 'Bash', input: { command }, output });
export const failing = (command, error) => ({ ...bash(command, `Exit code 1\n${error}`), failed: true });
export const edit = (file) => ({
  name: 'Edit',
  input: { file_path: file, old_string: 'a', new_string: 'b' },
  output: 'ok',
});
export const read = (file) => ({ name: 'Read', input: { file_path: file }, output: 'text' });

export const COMMIT = [bash('git status'), bash('git add src/cart.ts && git commit -m "Round the total"')];

/** Each event is a prompt or a tool call. */
export const play = (builder, events) =>
  events.reduce(
    (so, event) =>
      typeof event === 'string' ? so.user(event) : so.call(event.name, event.input, event.output, event.failed),
    builder,
  );

let clock = Date.parse('2026-03-01T09:00:00Z');

/** Writes a session that took place after all earlier ones. */
export function session(box, events, { cwd = box.project, start = (clock += 600_000) } = {}) {
  const builder = play(transcript({ cwd, start }), events);
  return { file: builder.write(box), sessionId: builder.sessionId, builder };
}

export const sessions = (box, count, events, options?) =>
  Array.from({ length: count }, () => session(box, events, options));

/** Types each prompt in a session of its own, and returns the notices. */
export async function typed(box, prompts, { cwd = box.project, sessionId = undefined } = {}) {
  const notices = [];
  for (const prompt of prompts) {
    const { notice, analysisDue } = logPrompt(box.vaultFolder(), { prompt, sessionId: sessionId ?? randomUUID(), cwd });
    if (analysisDue) await prepareNotice(box.vaultFolder());
    notices.push(notice);
  }
  return notices;
}
