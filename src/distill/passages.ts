import type { Turn } from '../capture/turn';
import { pacer } from '../machine/pace';

/** A paragraph of a turn, or a tool call: the unit that is chosen for the extractor. */
export interface Passage {
  /** Its place among all the passages of the source. */
  number: number;
  turn: Turn;
  text: string;
}

/** Small enough that several fit the smallest context. */
const PASSAGE_CHARACTERS = 1000;
/** Room for a passage's number and speaker. */
const LABEL_CHARACTERS = 24;
/** A part repeats this share of the one before it, so that a failure and its fix are seen together. */
const OVERLAP = 0.1;

function* pieces(paragraph: string): Generator<string> {
  let start = 0;
  while (paragraph.length - start > PASSAGE_CHARACTERS) {
    const window = paragraph.slice(start, start + PASSAGE_CHARACTERS);
    const breaks = ['\n', '. ', ' '].map((mark) => window.lastIndexOf(mark) + 1);
    const length = breaks.find((at) => at > PASSAGE_CHARACTERS / 2) ?? window.replace(/[\ud800-\udbff]$/, '').length;
    yield window.slice(0, length);
    start += length;
  }
  yield paragraph.slice(start);
}

function paragraphsOf({ speaker, text, call }: Turn): string[] {
  const whole = call ? `${call.tool}: ${call.input}\n${text}` : text;
  return speaker === 'tool' ? [whole] : whole.split(/\n\s*\n/);
}

// Later lines are indented, so that no text can be mistaken for a speaker's label.
const compact = (paragraph: string): string =>
  paragraph.replace(/\s{2,}|[^\S ]/g, (gap) => (/[\n\r\u2028\u2029]/.test(gap) ? '\n ' : ' '));

export async function toPassages(turns: Turn[]): Promise<Passage[]> {
  const pace = pacer();
  const passages: Passage[] = [];
  for (const turn of turns) {
    for (const paragraph of paragraphsOf(turn)) {
      for (const piece of pieces(compact(paragraph))) {
        if (piece.trim()) passages.push({ number: passages.length, turn, text: piece.trim() });
      }
      await pace();
    }
  }
  return passages;
}

function labelOf({ speaker, call }: Turn): string {
  if (!call || speaker !== 'tool') return speaker;
  if (call.stopped) return 'stopped';
  return call.failed ? 'failed' : 'ok';
}

export const renderNumbered = (passages: Passage[]): string =>
  passages.map(({ number, turn, text }) => `[${number} ${labelOf(turn)}] ${text}`).join('\n');

export const render = (passages: Passage[]): string =>
  passages
    .map(({ turn, text }, at) => (turn === passages[at - 1]?.turn ? ` ${text}` : `[${labelOf(turn)}] ${text}`))
    .join('\n');

const sizeOf = ({ text }: Passage): number => text.length + LABEL_CHARACTERS;

/** The last passages that fit in `room`. */
function tailOf(passages: Passage[], room: number): Passage[] {
  let size = 0;
  return passages.slice(passages.findLastIndex((passage) => (size += sizeOf(passage)) > room) + 1);
}

/** Parts of at most `room` rendered characters that together hold every passage. */
export function split(passages: Passage[], room: number): Passage[][] {
  const parts: Passage[][] = [];
  let part: Passage[] = [];
  let size = 0;
  for (const passage of passages) {
    if (part.length > 0 && size + sizeOf(passage) > room) {
      parts.push(part);
      const overlap = Math.min(room * OVERLAP, room - sizeOf(passage));
      part = tailOf(part, overlap);
      size = part.reduce((sum, kept) => sum + sizeOf(kept), 0);
    }
    part.push(passage);
    size += sizeOf(passage);
  }
  return part.length > 0 ? [...parts, part] : parts;
}
