import { markDisabled } from '../src/capture/privacy/consent';
import { takeLines } from '../src/chat/lines';
import { homeOf, isDisabled, openMachine, type Machine } from '../src/machine/machine';
import { clearProblem } from '../src/machine/problems';
import { latestSession, recallSession } from '../src/recall/session/session-log';
import { CasebookError } from '../src/text/errors';
import { openVaultFolder } from '../src/vault/folder';
import { SESSION_EVENTS } from './agents';
import type { Host } from './host';
import { hasFailedSinceMark, markSession } from './open-session';
import { withLines, type HookEvent, type HookInput, type HookOutput } from './protocol';
import { secureDigests } from './secure-digests';

/** The events that tell where a session's transcript has got to. */
const BOUNDARIES = ['SessionStart', 'Stop', 'StopFailure', 'SessionEnd'];

/** The events that can show what a tool has just changed. */
const AFTER_TOOLS = ['PostToolBatch', 'PostToolUse', 'Stop', 'UserPromptSubmit'];

function checked(value: unknown): HookInput {
  const input = value as Partial<HookInput> | null;
  if (typeof input?.hook_event_name === 'string' && typeof input.session_id === 'string') return input as HookInput;
  throw new CasebookError('bad-input', 'Its input was not an event of Claude Code or Codex.');
}

/** Only the interactive client prints an error for each hook that needs the server. After `/clear`, none is noted anew. */
const lacksServer = (machine: Machine, { session_id: session }: HookInput): boolean =>
  machine.env.CLAUDE_CODE_ENTRYPOINT === 'cli' &&
  latestSession(machine)?.id === session &&
  !recallSession(machine, { session }).served;

/** Each handler is a bundle of its own, so that an event loads only what it needs. */
async function route(machine: Machine, input: HookEvent, host: Host): Promise<HookOutput | undefined> {
  switch (input.hook_event_name) {
    case 'SessionStart':
      return (await import('./start-event')).onSessionStart(machine, input, host);
    case 'Stop':
      return lacksServer(machine, input) ? (await import('./notices')).noServer(machine) : undefined;
    case 'PreCompact':
      return (await import('./capture-events')).onPreCompact(machine, input);
    case 'SessionEnd':
      return (await import('./capture-events')).onSessionEnd(machine, input);
    case 'UserPromptExpansion':
      return (await import('./slash-commands')).onSlashCommand(machine, input, host);
    case 'UserPromptSubmit':
      return (await import('./recall-events')).onPrompt(machine, input, host);
    case 'SubagentStart':
      return (await import('./recall-events')).onStart(machine, input, host);
    case 'PreToolUse':
      return (await import('./recall-events')).beforeTool(machine, input, host);
    case 'PostToolBatch':
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return (await import('./recall-events')).afterTools(machine, input, host);
    default:
      return undefined;
  }
}

async function handle(host: Host, sent: HookInput): Promise<HookOutput | undefined> {
  const machine = openMachine(host.env);
  const input = SESSION_EVENTS[host.agent].eventOf(machine, sent);
  if (!input) return undefined;
  const { hook_event_name: event, session_id: sessionId, transcript_path: transcript } = input;
  const isBoundary = BOUNDARIES.includes(event);
  const stopped = machine.config.vault && (await secureDigests(openVaultFolder(machine), input));
  if (stopped) return stopped;
  if (isDisabled(host.env)) {
    if (isBoundary && machine.config.vault)
      markDisabled(machine, { sessionId, transcript, ended: event === 'SessionEnd' });
    return undefined;
  }
  if (!machine.config.vault) {
    return event === 'SessionStart' ? (await import('./notices')).notConnected(machine) : undefined;
  }
  if (isBoundary && event !== 'SessionEnd') {
    const session = { sessionId, transcript, cwd: input.folder };
    const check = event === 'Stop' && hasFailedSinceMark(machine, host.agent, session);
    await markSession(machine, { ...session, check, reply: input.last_assistant_message });
  }
  const output = await route(machine, input, host);
  const isSeen = AFTER_TOOLS.includes(event) && !input.agent_id;
  return withLines(output, isSeen ? takeLines(machine, sessionId) : undefined);
}

/** Spells the commands in the lines for the user so that they can run them. */
async function forThisUser({ env, agent }: Host, said: HookOutput | undefined): Promise<HookOutput | undefined> {
  const typed = (text?: string): string | undefined =>
    text?.replaceAll('/casebook:', SESSION_EVENTS[agent].commandPrefix);
  const output = said && { ...said, systemMessage: typed(said.systemMessage), reason: typed(said.reason) };
  if (!output || !`${output.systemMessage} ${output.reason}`.includes('`casebook ')) return output;
  const { withRunnableCommands } = await import('../src/setup/runnable');
  const spelled = (text?: string): string | undefined => text && withRunnableCommands(text, env, __dirname);
  return { ...output, systemMessage: spelled(output.systemMessage), reason: spelled(output.reason) };
}

/** The one way in for both hosts. It never rejects: a failure is recorded for status, and the session goes on. */
export async function dispatch(host: Host, readInput: () => unknown): Promise<HookOutput | undefined> {
  const home = homeOf(host.env);
  let event = 'input';
  try {
    const input = checked(readInput());
    event = input.hook_event_name.replace(/\W/g, '');
    const output = await handle(host, input);
    clearProblem({ home }, `hook-${event}`);
    return await forThisUser(host, output);
  } catch (error) {
    return import('./notices')
      .then(({ failureOutput }) => forThisUser(host, failureOutput({ home }, event, error)))
      .catch(() => undefined);
  }
}
