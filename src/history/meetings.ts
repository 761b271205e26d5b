// What can come back in another session: a failed call, or a short request of the user's.
import { ownWords } from '../capture/quoted';
import type { Turn } from '../capture/turn';
import { errorLines, stableWords } from '../recall/error-lines';
import { wordsOf } from '../recall/tokens';
import { isEveryday } from '../recall/word-lists';
import { contentHash } from '../text/hash';

/** One failure or request. Two meetings that share a key may be the same thing coming back. */
export interface Meeting {
  /** Its place among the turns of its source. */
  turn: number;
  /** Hashes, so that what is stored of a meeting holds none of its words. */
  keys: string[];
}

/** A longer message describes one task, or is pasted. */
const LONGEST_REQUEST = 500;
/** Two words of a request make a key when at most one other stands between them, stop words aside. */
const PAIR_REACH = 2;
/** In words, stop words aside. */
const SHORT_SENTENCE = 6;
const FAILURE_LINES = 3;
const LINE_WORDS = 14;
const KEY_LENGTH = 10;

const QUOTED = /(?<!\w)(?:'[^']{0,200}'|"[^"]{0,200}"|`[^`]{0,200}`|‘[^’]{0,200}’)/g;
const SENTENCE_END = /(?<=[.!?])\s|(?<=[。！？])|\n/;
const ADDRESS = /\bhttps?:\/\/\S+/g;

const keyOf = (words: string[]): string => contentHash(words.join(' ')).slice(0, KEY_LENGTH);

/** The lines that report the failure. An output with none that is recognised is known by its first and last. */
export function reportingLines(output: string): string[] {
  const { failures, all } = errorLines(output);
  const lines = failures.length > 0 ? [...failures.slice(0, FAILURE_LINES - 1), failures.at(-1)] : [all[0], all.at(-1)];
  return [...new Set(lines)].filter((line) => line !== undefined);
}

const wordsIn = (text: string): string[] => stableWords(text.toLowerCase());

/** Equal for two error lines that differ only in paths, hashes and numbers. */
export const signatureOf = (line: string): string => wordsIn(line).slice(0, LINE_WORDS).join(' ');

/** One key for the line's signature, and one for its wording without the names that it quotes or takes from the call. */
function lineKeys(line: string, input: string): string[] {
  const given = new Set(wordsIn(input));
  const wording = wordsIn(line.replace(QUOTED, ' ')).filter(
    (word, at) => word.length > 1 && (at === 0 || !given.has(word)),
  );
  return [signatureOf(line).split(' '), wording.slice(0, LINE_WORDS)].filter(({ length }) => length > 1).map(keyOf);
}

/** The stemmer takes a doubled letter off "added", and leaves it on "add". */
const undoubled = (stem: string): string => stem.replace(/(.)\1$/, '$1');

export const requestSentences = (request: string): string[] =>
  request
    .replace(ADDRESS, '…')
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .filter(Boolean);

/** Pairs of nearby words in either order, and the uncommon words of a short sentence: a wish is reworded, but keeps those. */
function sentenceKeys(sentence: string): string[] {
  const stems = wordsOf(sentence).flatMap(({ stem, isStop }) => (isStop || /^\d+$/.test(stem) ? [] : stem));
  const pairs = stems.flatMap((stem, at) =>
    stems.slice(at + 1, at + 1 + PAIR_REACH).map((next) => [stem, next].sort()),
  );
  const uncommon = stems.length <= SHORT_SENTENCE ? stems.filter((stem) => !isEveryday(stem)) : [];
  return [...pairs, ...uncommon.map((stem) => [stem])].map((words) => keyOf(['request', ...words.map(undoubled)]));
}

export const requestKeys = (request: string): string[] => requestSentences(request).flatMap(sentenceKeys);

function keysOf({ speaker, text, call, withdrawn }: Turn): string[] {
  if (withdrawn) return [];
  if (call) return call.failed ? reportingLines(text).flatMap((line) => lineKeys(line, call.input)) : [];
  const request = speaker === 'user' ? ownWords(text) : '';
  return request.length <= LONGEST_REQUEST ? requestKeys(request) : [];
}

export const meetingsIn = (turns: Turn[]): Meeting[] =>
  turns.map((turn, at) => ({ turn: at, keys: [...new Set(keysOf(turn))] })).filter(({ keys }) => keys.length > 0);
