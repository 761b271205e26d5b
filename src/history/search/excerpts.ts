// What is quoted of a source. Each turn is redacted again first, since the user may have typed into a slice.
import type { Turn } from '../../capture/turn';
import { safeTurn } from '../../ingest/prepare';
import { tokenize } from '../../recall/tokens';
import { clip } from '../../text/shorten';
import { searchedText, type Position } from './passages';

const PASSAGE_CHARACTERS = 900;
const MATCH_CHARACTERS = 200;

export interface Excerpt {
  passage: string;
  speaker: string;
  match: string;
  /** The turn of `match`. */
  turn: number;
}

const speakerOf = ({ speaker, call }: Turn): string =>
  call ? `${call.tool}${call.failed ? ', failed' : ''}` : speaker;

/** Later lines are indented, so that no text can pass for another speaker. */
export const withSpeaker = (turn: Turn, text: string): string =>
  `[${speakerOf(turn)}] ${text.trim().replace(/\s*[\n\r\u2028\u2029]\s*/g, '\n  ')}`;

export function passageAt(
  turns: Turn[],
  [first, from]: Position,
  [last, to]: Position = [turns.length, 0],
  terms: string[] = [],
): Excerpt {
  const parts = turns.slice(first, to > 0 ? last + 1 : last).map((unsafe, at) => {
    const turn = safeTurn(unsafe);
    const whole = searchedText(turn);
    const [start, end] = [at === 0 ? from : 0, first + at === last ? to : whole.length];
    const text = `${start > 0 ? '…' : ''}${whole.slice(start, end).trim()}${end < whole.length ? '…' : ''}`;
    return { turn, number: first + at, text: clip(text, PASSAGE_CHARACTERS) };
  });
  const wanted = new Set(terms);
  const lines = parts.flatMap((part) =>
    part.text
      .split('\n')
      .map((line) => ({ part, line, matches: new Set(tokenize(line).filter((term) => wanted.has(term))).size })),
  );
  const [best] = lines.sort((a, b) => b.matches - a.matches);
  return {
    passage: parts.map(({ turn, text }) => withSpeaker(turn, text)).join('\n'),
    speaker: best ? speakerOf(best.part.turn) : '',
    match: best?.line.replace(/^…|…$/g, '').trim().slice(0, MATCH_CHARACTERS) ?? '',
    turn: best?.part.number ?? first,
  };
}

/** The last reply, and whatever followed it if the session was cut short. */
export function endingOf(turns: Turn[]): Excerpt {
  const reply = turns.findLastIndex(({ speaker, call }) => speaker === 'assistant' && !call);
  const start = Math.max(0, reply, turns.length - 3);
  return passageAt(turns, [start, 0]);
}

/** The user's last words before a turn, or else their first. */
export function requestBefore(turns: Turn[], at: number): Turn | undefined {
  const isRequest = ({ speaker }: Turn): boolean => speaker === 'user';
  return turns.slice(0, at).findLast(isRequest) ?? turns.find(isRequest);
}
