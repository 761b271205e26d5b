import { fileLines, type FileLine } from '../../capture/transcript/file-lines';
import type { Withdrawn } from '../../capture/transcript/format';
import { opensExchange, type Line } from '../../capture/transcript/lines';
import { parseLine } from './lines';

interface Exchange extends Withdrawn {
  previous?: Exchange;
  /** The one that the conversation went on with. */
  next?: Exchange;
}

const PARENT = Buffer.from('"parentUuid":');
const UUID = Buffer.from('"uuid":');
const USER = Buffer.from('"user"');
const RESULT = Buffer.from('"tool_use_id"');
const ID_BYTES = 64;

/** An empty string if it is null, as the parent of a line that begins a chain is. */
function idAfter(name: Buffer, { bytes }: FileLine): string | undefined {
  const at = bytes.indexOf(name);
  if (at < 0) return undefined;
  const start = at + name.length;
  return /^ ?"([^"]+)"/.exec(bytes.toString('latin1', start, start + ID_BYTES))?.[1] ?? '';
}

function promptIn(raw: FileLine): Line | undefined {
  const line = raw.bytes.includes(RESULT) || !raw.bytes.includes(USER) ? undefined : parseLine(raw);
  return line && opensExchange(line) ? line : undefined;
}

/** Whether each prompt after the one at `from` goes on from the exchange just before it. */
function* goesStraightOn(file: string, from: number): Generator<undefined, boolean> {
  const exchange = new Set<string | undefined>();
  for (const raw of fileLines(file, from)) {
    yield;
    if (raw.offset > from && promptIn(raw)) {
      if (!exchange.has(idAfter(PARENT, raw))) return false;
      exchange.clear();
    }
    exchange.add(idAfter(UUID, raw) || undefined);
  }
  return true;
}

/**
 * /rewind, and editing a prompt after Esc, delete nothing: the next prompt only gets an earlier line as its parent.
 * Only prompts are parsed. It yields after each line, so that a caller can let other work in.
 */
export function* findWithdrawn(file: string, from: number): Generator<undefined, Withdrawn[]> {
  if (from > 0 && (yield* goesStraightOn(file, from))) return [];
  const opening: Exchange = { start: 0, end: 0 };
  const exchanges: Exchange[] = [];
  // A line belongs to the exchange in which it is first named as a parent.
  const owners = new Map<string, Exchange>();
  const prompts = new Set<unknown>();
  let current = opening;
  let session: unknown;

  for (const raw of fileLines(file)) {
    yield;
    const parent = idAfter(PARENT, raw);
    if (parent && !owners.has(parent)) owners.set(parent, current);
    const line = promptIn(raw);
    if (!line) continue;
    const { uuid, sessionId } = line.fields;
    const isCopy = prompts.has(uuid);
    prompts.add(uuid);
    // A prompt without a parent starts over only in a file that links its lines, and within one session.
    const startsOver = parent === '' && owners.size > 0 && sessionId === session;
    const previous = isCopy ? current : (owners.get(parent ?? '') ?? (startsOver ? opening : current));
    const exchange: Exchange = { start: raw.offset, end: Infinity, previous };
    previous.next = exchange;
    // Two terminals can take turns in one file. A branch that is taken up again was not withdrawn.
    for (let step = previous; previous !== current && step.previous; step = step.previous) step.previous.next = step;
    current.end = raw.offset;
    exchanges.push((current = exchange));
    session = sessionId;
  }

  const kept = new Set<Exchange>();
  for (let step = opening.next; step; step = step.next) kept.add(step);
  return exchanges.filter((exchange) => !kept.has(exchange)).map(({ start, end }) => ({ start, end }));
}
