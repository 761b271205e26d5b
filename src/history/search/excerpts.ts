// What is quoted of a source.
import type { Turn } from '../../capture/turn';
import { indexTerms, splitWords } from '../../recall/tokens';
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

/** `turns` are those that the passage touches, from the source's turn `first` on. `to` is an offset in the last. */
export function passageOf(turns: Turn[], [first, from]: Position, terms: string[] = [], to?: number): Excerpt {
  const parts = turns.map((turn, at) => {
    const whole = searchedText(turn);
    const [start, end] = [at === 0 ? from : 0, (at === turns.length - 1 && to) || whole.length];
    const text = `${start > 0 ? '…' : ''}${whole.slice(start, end).trim()}${end < whole.length ? '…' : ''}`;
    return { turn, number: first + at, text: clip(text, PASSAGE_CHARACTERS) };
  });
  const wanted = new Set(terms);
  // Stemming every word would take as long as the search. A stem differs from its word only at the end.
  const starts = terms.filter((term) => /^\w+$/.test(term)).map((term) => term.slice(0, -1));
  const mayMatch = new RegExp([...starts, '_|[^\\t-~]'].join('|'), 'i');
  const termsIn = (line: string): string[] =>
    splitWords(line)
      .filter((word) => mayMatch.test(word))
      .flatMap(indexTerms);
  const lines = parts.flatMap((part) =>
    part.text
      .split('\n')
      .map((line) => ({ part, line, matches: new Set(termsIn(line).filter((term) => wanted.has(term))).size })),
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
  return passageOf(turns.slice(start), [start, 0]);
}

/** The user's last words before a turn, or else their first. */
export function requestBefore(turns: Turn[], at: number): Turn | undefined {
  const isRequest = ({ speaker }: Turn): boolean => speaker === 'user';
  return turns.slice(0, at).findLast(isRequest) ?? turns.find(isRequest);
}
