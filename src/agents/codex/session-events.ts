import path from 'node:path';
import { readPending } from '../../capture/pending';
import { sizeOf } from '../../capture/privacy/session-marks';
import { fileLines } from '../../capture/transcript/file-lines';
import type { Machine } from '../../machine/machine';
import type { HookEvent, HookInput, SessionEvents } from '../hook-input';
import { withoutEditorContext } from './editor-context';

const TOOL_EVENTS = ['PreToolUse', 'PostToolUse', 'SubagentStart'];
/** Codex rejects a slash command that it does not know, so Casebook's are typed without the slash. */
const COMMAND = /^\s*\/?(casebook:[a-z]+)(?:\s([^]*))?$/;
const FAILURE =
  /"status":"failed"|Script failed|(?:exited with code|Exit code:) -?[1-9]|"output":"\w+ [\w ]{0,20}failed/;

/** Only the rollout's first line tells `codex exec` from a terminal. */
function isScripted(rollout: string): boolean {
  for (const { bytes } of sizeOf(rollout) > 0 ? fileLines(rollout) : []) return bytes.includes('"source":"exec"');
  return false;
}

function eventOf(machine: Machine, input: HookInput): HookEvent | undefined {
  if (!machine.config.codexDir) return undefined;
  const { hook_event_name: name, session_id: sessionId } = input;
  // It is null in a run that keeps no rollout.
  const rollout = input.transcript_path ?? '';
  const event = { ...input, transcript_path: rollout, agent: 'codex' as const, folder: input.cwd, isAttended: false };
  // A review runs under its session's id, and shows only in the name of its rollout.
  const thread =
    input.agent_id ?? (rollout && !rollout.includes(sessionId) ? path.basename(rollout, '.jsonl') : undefined);
  // For a command, `cwd` is the folder in which that runs.
  if (TOOL_EVENTS.includes(name))
    return { ...event, agent_id: thread, folder: readPending(machine, sessionId)?.cwd ?? input.cwd };
  // Another thread's prompts are not the user's, and its end is not the session's.
  if (thread) return undefined;

  const prompt = input.prompt && withoutEditorContext(input.prompt);
  const [, command, args] = COMMAND.exec(prompt ?? '') ?? [];
  if (command) return { ...event, hook_event_name: 'UserPromptExpansion', command_name: command, command_args: args };
  return { ...event, prompt, isAttended: !isScripted(rollout) };
}

export const codexEvents: SessionEvents = {
  commandPrefix: 'casebook:',
  eventOf,
  mayHoldFailure: (line) => FAILURE.test(line.toString('latin1')),
};
