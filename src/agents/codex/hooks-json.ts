// Casebook's entries in Codex's `hooks.json`.
import { withHook, withoutHook, type HookEntry } from '../../automate/install/settings-file';
import { parseJson } from '../../machine/files';
import { fieldsOf, stringOf } from '../../text/fields';
import { listOf } from './messages';

/** In tokens. Past its default of 2,500, which lessons in Korean reach, Codex shows the model only a preview. */
const GIVES_CONTEXT = { timeout: 30, additionalContextLimit: 12_000 };

const EVENTS: Record<string, { matcher?: string; timeout: number }> = {
  SessionStart: GIVES_CONTEXT,
  SubagentStart: GIVES_CONTEXT,
  UserPromptSubmit: GIVES_CONTEXT,
  // A patch that fails has no event afterwards, so the lessons for its files come before it.
  PreToolUse: { matcher: '^(Bash|apply_patch)$', ...GIVES_CONTEXT },
  PostToolUse: { matcher: '^(Bash$|mcp__)', ...GIVES_CONTEXT },
  PreCompact: { timeout: 30 },
  Stop: { timeout: 30 },
  // The most that Codex allows.
  SessionEnd: { timeout: 3 },
};

const OUR_COMMAND = /casebook[\\/]hook\.cjs['"]? codex$/;

export interface InstalledHook {
  event: string;
  /** Undefined if Casebook has no hook for the event. */
  command?: string;
  /** Where in `config.toml` Codex notes that the user trusts it. */
  stateKeys: string[];
}

export function installedHooks(file: string, text: string): InstalledHook[] {
  const hooks = fieldsOf(fieldsOf(parseJson(text.trim())).hooks);
  return Object.keys(EVENTS).map((event) => {
    const commands = listOf(hooks[event]).map((group) => stringOf(listOf(group.hooks)[0]?.command));
    const index = commands.findIndex((command) => OUR_COMMAND.test(command));
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    return { event, command: commands[index], stateKeys: ['hooks', 'state', `${file}:${name}:${index}:0`] };
  });
}

function entryFor(event: string, command: string): HookEntry {
  const { matcher, ...limits } = EVENTS[event] ?? {};
  return { event, value: { matcher, hooks: [{ type: 'command', command, ...limits }] } };
}

/** Codex knows a trusted hook by its place in the list, so no hook of the user's may move. */
export const withHooks = (file: string, text: string, wanted: string): string =>
  installedHooks(file, text).reduce(
    (edited, { event, command }) =>
      command
        ? edited.replaceAll(JSON.stringify(command), () => JSON.stringify(wanted))
        : withHook(file, edited, entryFor(event, wanted), 'last'),
    text,
  );

/** `kept` names the lists that were there before, which stay even when they are left empty. */
export const withoutHooks = (file: string, text: string, kept: string[]): string =>
  installedHooks(file, text).reduce(
    (edited, { event, command }) => (command ? withoutHook(file, edited, entryFor(event, command), kept) : edited),
    text,
  );
