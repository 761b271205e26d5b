import type { Turn } from '../../capture/turn';
import { parseJson } from '../../machine/files';
import { pacer } from '../../machine/pace';
import { remoteKey } from '../../machine/project-key';
import { stringOf } from '../../text/fields';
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
  source?: { subagent?: { thread_spawn?: object } };
  num_turns?: number;
}

/** Early versions wrote each item bare, and the session's details as a first line with no type. */
export type RolloutLine = Item & { payload?: Item };

/** The first versions wrote one JSON object instead of lines. */
export interface WholeRollout {
  session: Item;
  items: Item[];
}

const ROLLOUT_MARK = /^(?:.{0,80}"type": ?"(?:session_meta|response_item|event_msg)"|\{"(?:record_type|payload)")/m;
/** Codex sends its instructions and the state of the machine in the user's name. */
const INJECTED = /^\s*(?:<[a-z]+_[a-z_]+>|<skill>|<INSTRUCTIONS>|<\/?image\b|# AGENTS\.md instructions)/;
const RESULT_HEADER = /^(?:Chunk ID|Command|Exit code|Wall time): (?:.*\n){1,8}?Output:\n?/;
const FAILED_EXIT = /^(?:Exit code:|Process exited with code) -?[1-9]/m;
const IDE_REQUEST = '## My request for Codex:';

export const isRollout = (start: string): boolean => ROLLOUT_MARK.test(start);

const textsOf = (blocks: Item['content']): string[] => itemsOf(blocks).map(({ text }) => stringOf(text));

function messageTurn({ role, content }: Item): Turn | undefined {
  if (role === 'assistant') return { speaker: role, text: textsOf(content).join('\n\n') };
  const typed = textsOf(content).filter((text) => !INJECTED.test(text));
  if (role !== 'user' || typed.length === 0) return undefined;
  return { speaker: role, text: typed.map((text) => text.split(IDE_REQUEST).at(-1)).join('\n\n') };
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

/** The exit code is in a JSON wrapper or in a few lines of header, depending on the version. It may be in neither. */
export function commandResult(output: string): { text: string; failed?: boolean } {
  const wrapped =
    output.startsWith('{"output"') && parseJson<{ output: string; metadata?: { exit_code?: number } }>(output);
  if (wrapped) return { text: stringOf(wrapped.output), failed: Boolean(wrapped.metadata?.exit_code) };
  const header = RESULT_HEADER.exec(output)?.[0];
  return header ? { text: output.slice(header.length), failed: FAILED_EXIT.test(header) } : { text: output };
}

function withResult(turn: Turn | undefined, { output }: Item): void {
  if (!turn?.call) return;
  const { text, failed = false } = commandResult(Array.isArray(output) ? textsOf(output).join('\n') : stringOf(output));
  turn.text = text;
  turn.call.failed = failed;
}

/** Events repeat the items, and are left out. Only one is news: that the user went back some prompts. */
export async function readRollout(lines: Iterable<RolloutLine>): Promise<Reading> {
  const turns: Turn[] = [];
  const promptsAt: number[] = [];
  const calls = new Map<string | undefined, Turn>();
  let session: Item | undefined;
  const pace = pacer();
  for (const line of lines) {
    await pace();
    const item = line.payload ?? line;
    const type = stringOf(item.type);
    if (line.type === 'session_meta' || line.type === undefined) session ??= item;
    else if (type === 'thread_rolled_back' && item.num_turns) {
      turns.length = promptsAt.splice(-item.num_turns)[0] ?? turns.length;
    } else if (line.payload && line.type !== 'response_item') continue;
    else if (type === 'message') {
      const turn = messageTurn(item);
      if (turn?.speaker === 'user') promptsAt.push(turns.length);
      // In a thread that an agent started, the prompts are that agent's.
      if (turn) turns.push(session?.source?.subagent?.thread_spawn ? { ...turn, speaker: 'assistant' } : turn);
    } else if (type.endsWith('_call')) {
      const turn = callOf(item);
      calls.set(item.call_id, turn);
      turns.push(turn);
    } else if (type.endsWith('_call_output')) withResult(calls.get(item.call_id), item);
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
