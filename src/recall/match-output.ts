import { onlyReads } from '../capture/slice/command';
import { findFailure, showsFailure } from '../capture/slice/failure';
import { memoised } from '../text/memoised';
import { errorLines, messageWords, type ErrorLines } from './error-lines';
import { RelevanceScorer } from './evidence';
import { commandWords, type IndexedLesson } from './index/format';
import { quotedErrors, sharedPhrase, sharesPath, showsError } from './phrases';
import type { QueryWord, Searcher } from './query';
import { analyse, stemsOf, wordsOf } from './tokens';
import { isEveryday } from './word-lists';

const MAX_RECALLED = 3;
const CANDIDATES = 10;
const CANDIDATES_PER_FAILURE = 3;
const COMMAND_CHARACTERS = 2000;
/** In lines. */
const SHORT_OUTPUT = 8;

/** What it is worth, in phrase weight, for a lesson to hold all of an output's words. */
const OVERLAP_WEIGHT = 10;
/** For it to rank twice as high as any other. */
const LEAD_WEIGHT = 4;
/** And for its phrase to be a whole line. */
const LINE_WEIGHT = 3;
/** And for it to name a path that the error names. */
const PATH_WEIGHT = 4;
/** A word or two of output is too little to judge an overlap by. */
const LEAST_TOTAL = 20;
/** A tool prints its own name when all is well, so a quotation is longer than that. */
const LEAST_QUOTE = 5;
const LONG_QUOTE = 10;
/** A lesson that accounts for less of an output has only met a line of it, such as a banner, unless that is the error. */
const LEAST_OVERLAP = 3.5;
const CLOSE_OVERLAP = 6;
/** A fact may quote ordinary output, so it is recalled only by a failure, and by a closer match than a trap needs. */
const THRESHOLDS = {
  failure: { directive: 7, fact: 11 },
  success: { directive: 12, fact: Infinity },
};
/** Added for a lesson that says when it applies, by an error or by requests, when this output is not what it says. */
const OTHER_OCCASION = 3;
/** One failure has one cause, so a lesson that scores this far below the best is left out. */
const RUNNER_UP = 2;

const DIFF_LINE = /^[+-](?![-+])/;
/** A runner's last word, which is the same whatever failed under it. */
const EXIT_REPORT = /\b(?:exit(?:ed)?|failed)\b.{0,20}\b(?:code|status):? \d/i;

/** A session's outputs bring up the same few lessons again and again. */
const lessonWords = memoised(100, messageWords);

export interface ToolOutput {
  command: string;
  output: string;
  /** The call is known to have failed. Otherwise its output decides. */
  failed?: boolean;
}

interface Occasion {
  command: string;
  isFailure: boolean;
  mustQuote: boolean;
}

interface Candidate {
  entry: number;
  lesson: IndexedLesson;
  /** How far it ranks ahead of every other lesson of its sort, from 0 to 1. */
  lead: number;
}

function candidatesFor(searcher: Searcher, { failures, telling }: ErrorLines): Candidate[] {
  const { view } = searcher;
  const queryOf = (lines: string[]): QueryWord[] => searcher.lookUp(lines.flatMap(messageWords).map(analyse));
  const query = queryOf(telling);
  // A known error may be one line of a noisy log, so each failure also searches alone, with its paths and without.
  const lineQueries = failures.flatMap((line) => [queryOf([line]), searcher.lookUp(wordsOf(line))]);
  const leads = new Map<number, number>();
  // Traps and rules are also ranked by themselves, so that a heap of clipped facts does not drown them.
  for (const among of [view.visible, view.visibleDirectives]) {
    const ranked = searcher.rank(query, CANDIDATES, { among });
    const alone = lineQueries.flatMap((one) => searcher.rank(one, CANDIDATES_PER_FAILURE, { among }));
    for (const { entry } of [...ranked, ...alone]) leads.set(entry, leads.get(entry) ?? 0);
    const [first, second] = ranked;
    if (first && second) leads.set(first.entry, Math.min(1, first.score / second.score - 1));
    if (view.directives === view.size) break;
  }
  return [...leads].map(([entry, lead]) => ({ entry, lead, lesson: view.lesson(entry) }));
}

function bestOverlap(scorers: RelevanceScorer[], entry: number): { overlap: number; specificWords: number } {
  const overlaps = scorers.map((scorer) => {
    const { strength, specificWords } = scorer.weigh(entry);
    return { overlap: (OVERLAP_WEIGHT * strength) / Math.max(scorer.total, LEAST_TOTAL), specificWords };
  });
  return overlaps.reduce((best, other) => (other.overlap > best.overlap ? other : best));
}

/** How closely a lesson's text fits an output, or undefined if not closely enough to recall it. */
function textScorer(searcher: Searcher, read: ErrorLines, { command, isFailure, mustQuote }: Occasion) {
  const { view } = searcher;
  const thresholds = isFailure ? THRESHOLDS.failure : THRESHOLDS.success;
  const words = read.telling.map(messageWords);
  const failureWords = isFailure ? read.failures.map(messageWords) : [];
  const typed = new Set(commandWords(command.slice(0, COMMAND_CHARACTERS)));
  const scorerOf = (lines: string[][]): RelevanceScorer => {
    const news = lines.flat().filter((word) => isFailure || !typed.has(word.toLowerCase()));
    return new RelevanceScorer(searcher.lookUp(news.map(analyse)), view.size);
  };
  // A stack trace or a log around an error must not dilute it.
  const scorers = [scorerOf(words), scorerOf(failureWords)];
  const subjects = new Set([...typed, ...(isFailure ? failureWords : words).flat()].map((word) => analyse(word).stem));
  const isExpected = (word: string): boolean => typed.has(word) || searcher.isCommon(analyse(word).stem);
  const isSubject = (stem: string): boolean => subjects.has(stem) && !isEveryday(stem) && !searcher.isCommon(stem);

  return ({ entry, lead, lesson: { title, error = '', appliesWhen, unconfirmed } }: Candidate): number | undefined => {
    const isDirective = view.isDirective(entry);
    // A lesson that names its error is about a failure, and its other words are also in the output of a clean run.
    if (!isFailure && (!isDirective || error)) return undefined;
    const text = view.text(entry);
    const { overlap, specificWords } = bestOverlap(scorers, entry);
    const namesPath = isFailure && isDirective && sharesPath(read.failures, text);
    const isBroad = overlap >= LEAST_OVERLAP;
    const phrase = sharedPhrase(
      isBroad && isDirective ? words : failureWords,
      lessonWords(`${error}\n${text}`),
      isExpected,
    );
    const score =
      phrase.weight + LINE_WEIGHT * phrase.share + overlap + LEAD_WEIGHT * lead + (namesPath ? PATH_WEIGHT : 0);
    if (isFailure && isDirective && quotedErrors(text).some((quoted) => showsError(read.all, quoted, true)))
      return score;

    const isAboutIt = stemsOf(title).some(isSubject);
    // Output that does not sound like a failure may still be the surprise that a trap describes.
    const describes = isFailure
      ? namesPath || (isBroad && (specificWords > 1 || isAboutIt))
      : overlap >= CLOSE_OVERLAP && isAboutIt && specificWords > 2;
    if (phrase.weight < LEAST_QUOTE && (!describes || mustQuote || unconfirmed)) return undefined;
    const threshold = isDirective ? thresholds.directive : thresholds.fact;
    if (!error && appliesWhen.length === 0) return score >= threshold ? score : undefined;
    // The lesson says when it applies, and this is not that.
    return ((isFailure && isAboutIt) || phrase.weight >= LONG_QUOTE) && score >= threshold + OTHER_OCCASION
      ? score
      : undefined;
  };
}

/** Whether a lesson's error only reports an exit code, and the failures before it share no word with the lesson's title. */
function hasOtherCause({ error = '', title }: IndexedLesson, { failures }: ErrorLines, command: string): boolean {
  if (!EXIT_REPORT.test(error)) return false;
  const causes = failures.filter((line) => !showsError([line], error, true));
  const given = new Set(stemsOf(`${error} ${command.slice(0, COMMAND_CHARACTERS).split('\n', 1)[0]}`));
  const said = new Set(causes.flatMap((line) => stemsOf(messageWords(line).join(' '))));
  return causes.length > 0 && !stemsOf(title).some((stem) => said.has(stem) && !given.has(stem));
}

/** The entries whose `error` shows. Failing that, those whose text quotes the output or, without `mustQuote`, describes it. */
export function matchOutput(searcher: Searcher, { command, output, failed }: ToolOutput, mustQuote = false): number[] {
  const read = errorLines(output);
  // What a file, a listing or a diff says has not happened here, unless it is a log and reports an error itself.
  const isQuoted = !failed && onlyReads(command);
  const lines = isQuoted ? read.failures.filter((line) => findFailure(line) >= 0 && !DIFF_LINE.test(line)) : read.all;
  if (lines.length === 0) return [];
  // A long output nearly always holds a word such as "cannot", so that counts only in a short one.
  const complains = read.failures.length > 0 && read.all.length <= SHORT_OUTPUT;
  const isFailure = failed === true || (!isQuoted && (complains || showsFailure(command, output)));

  const candidates = candidatesFor(searcher, read);
  const known = candidates.filter(
    ({ lesson }) => lesson.error && showsError(lines, lesson.error, isFailure) && !hasOtherCause(lesson, read, command),
  );
  if (known.length > 0 || isQuoted) return known.slice(0, MAX_RECALLED).map(({ entry }) => entry);

  const scoreOf = textScorer(searcher, read, { command, isFailure, mustQuote });
  const scored = candidates
    .filter(({ lesson }) => !hasOtherCause(lesson, read, command))
    .flatMap((candidate) => {
      const score = scoreOf(candidate);
      return score === undefined ? [] : { entry: candidate.entry, score };
    })
    .sort((a, b) => b.score - a.score);
  return scored
    .slice(0, MAX_RECALLED)
    .filter(({ score }) => score >= scored[0]!.score - RUNNER_UP)
    .map(({ entry }) => entry);
}
