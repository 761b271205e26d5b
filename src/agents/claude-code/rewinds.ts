import { fileLines } from '../../capture/transcript/file-lines';
import type { Withdrawn } from '../../capture/transcript/format';
import { opensExchange } from '../../capture/transcript/lines';
import { parseLine } from './lines';

interface Exchange extends Withdrawn {
  previous?: Exchange;
  /** The one that the conversation went on with. */
  next?: Exchange;
}

const PARENT = Buffer.from('"parentUuid":');
const USER = Buffer.from('"user"');
const RESULT = Buffer.from('"tool_use_id"');
const PARENT_BYTES = 64;

/** An empty string for a line that begins a chain. */
function parentOf(bytes: Buffer): string | undefined {
  const at = bytes.indexOf(PARENT);
  if (at < 0) return undefined;
  const start = at + PARENT.length;
  return /^ ?"([^"]+)"/.exec(bytes.toString('latin1', start, start + PARENT_BYTES))?.[1] ?? '';
}

/**
 * /rewind, and editing a prompt after Esc, delete nothing: the next prompt only gets an earlier line as its parent.
 * Only prompts are parsed. It yields after each line, so that a caller can let other work in.
 */
export function* findWithdrawn(file: string): Generator<undefined, Withdrawn[]> {
  const opening: Exchange = { start: 0, end: 0 };
  const exchanges: Exchange[] = [];
  // A line belongs to the exchange in which it is first named as a parent.
  const owners = new Map<string, Exchange>();
  const prompts = new Set<unknown>();
  let current = opening;
  let session: unknown;

  for (const raw of fileLines(file)) {
    yield;
    const parent = parentOf(raw.bytes);
    if (parent && !owners.has(parent)) owners.set(parent, current);
    const line = raw.bytes.includes(RESULT) || !raw.bytes.includes(USER) ? undefined : parseLine(raw);
    if (!line || !opensExchange(line)) continue;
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
