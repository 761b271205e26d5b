import { stringOf } from '../../capture/transcript-lines';
import type { Turn } from '../../capture/turn';
import { parseJson } from '../../machine/files';
import { pacer } from '../../machine/pace';
import { remoteKey } from '../../machine/project-key';
import { parseDate } from './date';
import { callTurn, itemsOf, type Reading } from './reading';

interface Arguments {
  cmd?: string;
  command?: string | string[];
  query?: string;
  path?: string;
}

interface Item {
  type?: string;
  role?: string;
  content?: { text?: string }[];
  name?: string;
  call_id?: string;
  arguments?: string;
  action?: Arguments;
  input?: string;
  output?: string | { text?: string }[];
  id?: string;
  timestamp?: string;
  cwd?: string;
  git?: { repository_url?: string };
}

/** Early versions wrote each item bare, and the session's details as a first line with no type. */
export type RolloutLine = Item & { payload?: Item };

const ROLLOUT_MARK = /^(?:.{0,80}"type": ?"(?:session_meta|response_item|event_msg)"|\{"(?:record_type|payload)")/m;
/** Codex sends its instructions and the state of the machine in the user's name. */
const INJECTED = /^\s*(?:<[a-z]+_[a-z_]+>|<skill>|<INSTRUCTIONS>|<\/?image\b|# AGENTS\.md instructions)/;
const IDE_REQUEST = '## My request for Codex:';

export const isRollout = (start: string): boolean => ROLLOUT_MARK.test(start);

function messageTurns({ role, content }: Item): Turn[] {
  const texts = itemsOf(content).map(({ text }) => stringOf(text));
  if (role === 'assistant') return [{ speaker: role, text: texts.join('\n\n') }];
  if (role !== 'user') return [];
  const typed = texts.filter((text) => !INJECTED.test(text)).map((text) => text.split(IDE_REQUEST).at(-1));
  return [{ speaker: role, text: typed.join('\n\n') }];
}

function callOf(item: Item): Turn {
  const patched = stringOf(item.input).match(/(?<=^\*\*\* (?:Add|Update|Delete) File: ).+/gm);
  if (patched) return callTurn('Edit', patched.join(', '));
  const given = item.action ?? parseJson<Arguments>(item.arguments);
  const command = given?.cmd ?? given?.command;
  if (!command) return callTurn(stringOf(item.name) || 'WebSearch', stringOf(given?.query ?? given?.path));
  if (!Array.isArray(command)) return callTurn('Bash', stringOf(command));
  return callTurn('Bash', (/^-(l?c|Command)$/.test(stringOf(command[1])) ? command.slice(2) : command).join(' '));
}

/** The exit code is in a JSON wrapper or in a few lines of header, depending on the version. */
function resultOf({ output }: Item): { text: string; failed: boolean } {
  const whole = Array.isArray(output)
    ? itemsOf(output)
        .map(({ text }) => stringOf(text))
        .join('\n')
    : stringOf(output);
  const wrapped =
    whole.startsWith('{"output"') && parseJson<{ output: string; metadata?: { exit_code?: number } }>(whole);
  if (wrapped) return { text: stringOf(wrapped.output), failed: Boolean(wrapped.metadata?.exit_code) };
  const header = /^(?:[^\n]*\n){1,8}?Output:\n?/.exec(whole)?.[0] ?? '';
  return { text: whole.slice(header.length), failed: /^(?:Exit code:|Process exited with code) -?[1-9]/m.test(header) };
}

/** Events are left out, because they repeat the items. */
export async function readRollout(lines: Iterable<RolloutLine>): Promise<Reading> {
  const turns: Turn[] = [];
  const calls = new Map<string | undefined, Turn>();
  let session: Item | undefined;
  const pace = pacer();
  for (const line of lines) {
    await pace();
    const item = line.payload ?? line;
    const type = stringOf(item.type);
    if (line.type === 'session_meta' || line.type === undefined) session ??= item;
    else if (line.payload && line.type !== 'response_item') continue;
    else if (type === 'message') turns.push(...messageTurns(item));
    else if (type.endsWith('_call')) {
      const turn = callOf(item);
      calls.set(item.call_id, turn);
      turns.push(turn);
    } else if (type.endsWith('_call_output')) {
      const turn = calls.get(item.call_id);
      if (turn?.call) ({ text: turn.text, failed: turn.call.failed } = resultOf(item));
    }
  }
  return {
    source: 'codex',
    id: stringOf(session?.id),
    date: parseDate(session?.timestamp),
    cwd: stringOf(session?.cwd) || undefined,
    project: remoteKey(stringOf(session?.git?.repository_url)),
    turns,
  };
}
