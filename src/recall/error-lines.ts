import { findFailure, withoutColours } from '../capture/slice/failure';
import { splitWords } from './tokens';

/** Errors stand near the start or the end of an output, and the rest is not read. */
const EDGE_CHARACTERS = 16_000;
const LINE_LENGTH = 400;
const MAX_FAILURE_LINES = 8;
const HEAD_LINES = 8;
const TAIL_LINES = 12;

/** Weaker signs of failure than capture uses, because a wrong guess here only lowers a threshold. */
const COMPLAINT =
  /\b(?:(?<!\b(?:0|no) )(?:error(?![-_./(])|failed)|cannot|can't|could not|unable to|not found|no such|undefined|denied|refused|rejected|invalid|unexpected|unsupported|timed out)\b|실패|오류|없습니다/i;

/** Nobody is there to answer a command that ends by asking. */
const AWAITS_INPUT = /(?:[:?]|\by(?:es)?\/no?[\])])$/i;

/** What differs between two meetings with one error. Each pattern starts at the edge of a word, to stay linear. */
const VOLATILE = new RegExp(
  [
    /(?<![\w@.~:/\\-])(?:file:\/\/|[a-z]:[\\/]|[.~]{0,2}[\\/])[^\s'"`:)\]]+/, // absolute paths
    /(?<![\w@./\\-])[\w.\\/-]+\.[a-z]{1,5}(?=[:(]\d)/, // the file before a line number
    /(?<![\w@./\\-])(?:[\w.-]+[\\/]){1,30}[\w.-]+\.[a-z]{1,5}\b/, // relative paths
    /\b(?:0x[a-f\d]+|(?=[a-f-]{0,40}\d)[a-f\d][a-f\d-]{6,}|(?:line |v)?\d[\d.]*(?:m?s)?)\b/, // hashes and numbers
    /\bexit (?:code|status)\b|^\(eval\):|\b(?:ba|z|da)?sh:/, // what the shell adds
  ]
    .map(({ source }) => source)
    .join('|'),
  'gim',
);

/** The words that stay the same whenever an error occurs. */
export const stableWords = (text: string): string[] => splitWords(text.replace(VOLATILE, ' '));

/** Addresses and paths say where something happened. Their words are the project's own, which any of its lessons may hold. */
const LOCATION =
  /(?<![^\s'"`(=])(?:(https?:\/\/[\w.-]{1,200})[^\s'"`]{0,999}|[^\s'"`(/\\]{0,200}(?:[\\/][^\s'"`/\\]{0,200}){2,30})/g;
/** `-C` and `-A` are different errors, although a single letter is otherwise no word to go by. */
const SHORT_OPTION = /(?<![\w-])-(?:- )?([A-Za-z])(?![\w-])/g;

/** The words of a message itself. */
export const messageWords = (text: string): string[] =>
  stableWords(text.replace(LOCATION, ' $1 ').replace(SHORT_OPTION, ' dash_$1 '));

export const soundsLikeError = (line: string): boolean => findFailure(line) >= 0 || COMPLAINT.test(line);

export interface ErrorLines {
  /** The first and last lines that report a failure. */
  failures: string[];
  /** Those, the line after each, and the output's last and first lines. */
  telling: string[];
  /** Every line that was read, in order. */
  all: string[];
}

export function errorLines(output: string): ErrorLines {
  const isLong = output.length > 2 * EDGE_CHARACTERS;
  const edges = isLong ? `${output.slice(0, EDGE_CHARACTERS)}\n${output.slice(-EDGE_CHARACTERS)}` : output;
  const all = [...new Set(withoutColours(edges).split(/[\r\n]+/))]
    .map((line) => line.slice(0, LINE_LENGTH))
    .filter((line) => line.trim() && !/^Exit code \d+$/.test(line));
  const found = all.filter(soundsLikeError);
  const last = all.at(-1);
  if (last && AWAITS_INPUT.test(last.trimEnd())) found.push(last);
  const half = MAX_FAILURE_LINES / 2;
  const failures = [...new Set([...found.slice(0, half), ...found.slice(-half)])];
  const details = failures.flatMap((line) => all[all.indexOf(line) + 1] ?? []);
  const telling = new Set([...failures, ...details, ...all.slice(-TAIL_LINES).reverse(), ...all.slice(0, HEAD_LINES)]);
  return { failures, telling: [...telling], all };
}
