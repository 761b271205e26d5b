// Whether the words of an output stand in a lesson in the same order, which a shared topic alone does not explain.
import { messageWords, soundsLikeError } from './error-lines';
import { analyse } from './tokens';
import { isEveryday } from './word-lists';

const WEIGHTS = { stop: 0.5, everyday: 1, specific: 2, identifier: 3 };
/** A stored error may be cut short, or name something that has been renamed since. */
const SHARE_OF_ERROR = 0.85;
/** An error may be wrapped over this many lines. */
const ERROR_LINES = 3;
/** Its words stand together: among at most this many times as many. */
const SPREAD = 1.5;
/** The file that an error was about is another one next time. */
const QUOTED_FILE = /(["'`])[\w-]{1,80}\.[a-z]{1,4}\1/g;
const RELATIVE_PATH = /(?<![\w./:-])[\w.-]{2,60}(?:\/[\w.-]{0,60}\w){1,9}/g;
const QUOTED = /`[^`\n]{8,300}`|"[^"\n]{8,300}"|“[^”\n]{8,300}”|(?<!\w)'[^\n]{8,300}?'(?![\w'])/g;

function weightOf(written: string): number {
  const { stem, parts, isStop } = analyse(written);
  if (isStop) return WEIGHTS.stop;
  if (isEveryday(stem)) return WEIGHTS.everyday;
  return parts.length > 1 ? WEIGHTS.identifier : WEIGHTS.specific;
}

const weightOfAll = (words: string[]): number => words.reduce((sum, word) => sum + weightOf(word), 0);
const lower = (words: string[]): string[] => words.map((word) => word.toLowerCase());

export interface Phrase {
  weight: number;
  /** The share of its line's weight. */
  share: number;
}

/**
 * The heaviest run of words that one of the lines shares with a text. A lone plain word is no phrase, and neither is a run
 * whose telling words are all `expected`: those, in lower case, would be in the output whatever had happened.
 */
export function sharedPhrase(lines: string[][], textWords: string[], isExpected: (word: string) => boolean): Phrase {
  const text = lower(textWords);
  const isNews = (word: string): boolean => weightOf(word) > WEIGHTS.stop && !isExpected(word);
  let heaviest = { weight: 0, share: 0 };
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
      const isPhrase = longest > 1 || weight === WEIGHTS.identifier;
      if (isPhrase && weight > heaviest.weight && line.slice(start, start + longest).some(isNews))
        heaviest = { weight, share: weight / weightOfAll(written) };
      start += Math.max(1, longest - 1);
    }
  }
  return heaviest;
}

/** Whether a lesson's `error` stands in the lines, whatever its paths, numbers and hashes. */
export function showsError(lines: string[], error: string, isFailure: boolean): boolean {
  const words = messageWords(error.replace(QUOTED_FILE, ' '));
  const weights = words.map(weightOf);
  const total = weightOfAll(words);
  // "Error" alone names nothing, and two plain words may be part of a success message.
  if (total < (isFailure ? WEIGHTS.specific : 2 * WEIGHTS.specific) || Math.max(...weights) < WEIGHTS.specific)
    return false;

  const wanted = lower(words);
  const clues = wanted.filter((_, at) => weights[at]! >= WEIGHTS.specific);
  const span = Math.max(ERROR_LINES, error.split('\n').length);
  const length = Math.ceil(SPREAD * wanted.length);
  return lines.some((line, first) => {
    const text = line.normalize('NFKC').toLowerCase();
    if (!clues.some((clue) => text.includes(clue.replace('dash_', '')))) return false;
    const passage = lower(messageWords(lines.slice(Math.max(0, first - 1), first + span).join('\n')));
    return passage.some((word, start) => {
      if (!wanted.includes(word)) return false;
      const near = passage.slice(start, start + length);
      const found = wanted.reduce((sum, word, at) => sum + (near.includes(word) ? weights[at]! : 0), 0);
      return found >= SHARE_OF_ERROR * total;
    });
  });
}

/** The errors that a text quotes, as code or in quotation marks. */
export const quotedErrors = (text: string): string[] =>
  [...text.matchAll(QUOTED)]
    .map(([quoted]) => quoted.slice(1, -1))
    .filter((quoted) => quoted.includes(' ') && soundsLikeError(quoted));

/** Whether a text names a folder or file, in two steps or more, that one of the lines names too. */
export const sharesPath = (lines: string[], text: string): boolean =>
  (text.match(RELATIVE_PATH) ?? []).some((path) => lines.some((line) => line.replaceAll('\\', '/').includes(path)));
