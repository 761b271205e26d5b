// Whether the words of an output stand in a lesson in the same order, which a shared topic alone does not explain.
import { stableWords } from './error-lines';
import { analyse } from './tokens';
import { isEveryday } from './word-lists';

const WEIGHTS = { stop: 0.5, everyday: 1, specific: 2, identifier: 3 };
/** A stored error may be cut short, or name something that has been renamed since. */
const SHARE_OF_ERROR = 0.85;
/** An error may be wrapped over this many lines. */
const ERROR_LINES = 3;

function weightOf(written: string): number {
  const { stem, parts, isStop } = analyse(written);
  if (isStop) return WEIGHTS.stop;
  if (isEveryday(stem)) return WEIGHTS.everyday;
  return parts.length > 1 ? WEIGHTS.identifier : WEIGHTS.specific;
}

const weightOfAll = (words: string[]): number => words.reduce((sum, word) => sum + weightOf(word), 0);
const lower = (words: string[]): string[] => words.map((word) => word.toLowerCase());

/** The weight of the heaviest run of words that one of the lines shares with a text. A lone plain word is no phrase. */
export function sharedPhrase(lines: string[][], textWords: string[]): number {
  const text = lower(textWords);
  let heaviest = 0;
  for (const written of lines) {
    const line = lower(written);
    for (let start = 0; start < line.length;) {
      let longest = 0;
      for (let at = text.indexOf(line[start]!); at >= 0; at = text.indexOf(line[start]!, at + 1)) {
        let length = 1;
        while (start + length < line.length && line[start + length] === text[at + length]) length++;
        longest = Math.max(longest, length);
      }
      const weight = weightOfAll(written.slice(start, start + longest));
      if (longest > 1 || weight === WEIGHTS.identifier) heaviest = Math.max(heaviest, weight);
      start += Math.max(1, longest - 1);
    }
  }
  return heaviest;
}

/** Whether a lesson's `error` stands in the lines, whatever its paths, numbers and hashes. */
export function showsError(lines: string[], error: string, isFailure: boolean): boolean {
  const words = stableWords(error);
  const weights = words.map(weightOf);
  const total = weightOfAll(words);
  // "Error" alone names nothing, and two plain words may be news of a success.
  if (total < (isFailure ? WEIGHTS.specific : 2 * WEIGHTS.specific) || Math.max(...weights) < WEIGHTS.specific)
    return false;

  const wanted = lower(words);
  const clues = wanted.filter((_, at) => weights[at]! >= WEIGHTS.specific);
  const span = Math.max(ERROR_LINES, error.split('\n').length);
  return lines.some((line, first) => {
    const text = line.normalize('NFKC').toLowerCase();
    if (!clues.some((clue) => text.includes(clue))) return false;
    const passage = lines.slice(Math.max(0, first - 1), first + span).join('\n');
    const present = new Set(lower(stableWords(passage)));
    const found = wanted.reduce((sum, word, at) => sum + (present.has(word) ? weights[at]! : 0), 0);
    return found >= SHARE_OF_ERROR * total;
  });
}
