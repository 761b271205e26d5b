import { stem } from 'porter2';
import { memoised } from '../text/memoised';
import { koreanStem, russianStem } from './endings';
import { isStopWord } from './word-lists';

/** One word of a text, however many terms it is found by. */
export interface Word {
  /** The word without its ending. */
  stem: string;
  /** The pieces of an identifier, or the letter pairs of a Korean word. */
  parts: string[];
  /** A word such as "the", which counts only inside a phrase. */
  isStop: boolean;
}

// Plain ranges, because compiling `\p{L}` would cost a cold hook more than its search.
const WORD =
  /[\w\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0dff\u10a0-\u1fff]+|[가-힣]+|[\u0e00-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff]+/g;
const IDENTIFIER_PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const NOT_ASCII = /[^\t-~]/;

/** Anything longer is a hash or encoded data. */
const MAX_WORD = 64;
const MAX_REMEMBERED = 4000;

const isHangul = (code: number): boolean => code >= 0xac00;
const isUnspaced = (code: number): boolean => (code >= 0x3041 && code <= 0x9fff) || (code >= 0xe00 && code <= 0xeff);

const pairsOf = (run: string): string[] => Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));

/** The words as they are written. Scripts without spaces give each pair of neighbouring letters. */
export function splitWords(text: string): string[] {
  if (!NOT_ASCII.test(text)) return (text.match(/\w+/g) ?? []).filter((run) => run.length <= MAX_WORD);
  const runs = text.replaceAll('\u200b', '').normalize('NFKC').match(WORD) ?? [];
  const words: string[] = [];
  for (const run of runs) {
    if (run.length > 2 && isUnspaced(run.charCodeAt(0))) for (const pair of pairsOf(run)) words.push(pair);
    else if (run.length <= MAX_WORD) words.push(run);
  }
  return words;
}

function asciiWord(written: string): Word {
  const lower = written.toLowerCase();
  if (isStopWord(lower)) return { stem: lower, parts: [], isStop: true };
  const pieces = written.match(IDENTIFIER_PART) ?? [];
  const parts = pieces.length > 1 ? pieces.map((piece) => piece.toLowerCase()) : [];
  return {
    stem: stem(lower.replaceAll('_', '')) || lower,
    parts: parts.filter((part) => part.length > 1 && !isStopWord(part)).map((part) => stem(part)),
    isStop: pieces.length === 0,
  };
}

function analyseAnew(written: string): Word {
  if (!NOT_ASCII.test(written)) return asciiWord(written);
  const first = written.charCodeAt(0);
  if (isUnspaced(first)) return { stem: written, parts: [], isStop: false };
  if (isHangul(first)) {
    const root = koreanStem(written);
    const isStop = isStopWord(root) || isStopWord(written);
    return { stem: root, parts: root.length > 2 && !isStop ? pairsOf(root) : [], isStop };
  }
  const unaccented = written.normalize('NFD').replace(/[\u0300-\u036f]/g, '') || written;
  if (!NOT_ASCII.test(unaccented)) return asciiWord(unaccented);
  const lower = unaccented.toLowerCase();
  return { stem: russianStem(lower), parts: [], isStop: isStopWord(lower) };
}

/** Outputs and lessons repeat the same words, and each is compared with several others. */
export const analyse = memoised(MAX_REMEMBERED, analyseAnew);

export const wordsOf = (text: string): Word[] => splitWords(text).map(analyse);

/** The stems of the words that are not such as "the". */
export const stemsOf = (text: string): string[] => wordsOf(text).flatMap(({ stem, isStop }) => (isStop ? [] : stem));

/** The terms by which one written word is indexed. */
export function indexTerms(written: string): string[] {
  const { stem: whole, parts, isStop } = analyseAnew(written);
  return isStop ? [] : [whole, ...parts];
}

export const tokenize = (text: string): string[] => splitWords(text).flatMap(indexTerms);
