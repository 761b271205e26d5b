import { onlyReads } from '../capture/slice/failure';
import { errorLines, stableWords } from './error-lines';
import { Scales } from './evidence';
import { showsError, sharedPhrase } from './phrases';
import type { Searcher } from './query';
import { analyse } from './tokens';

const MAX_RECALLED = 3;
const CANDIDATES = 10;
const CANDIDATES_PER_FAILURE = 3;

/** What it is worth, in phrase weight, for a lesson to hold all of an output's words. */
const OVERLAP_WEIGHT = 10;
/** And for it to rank twice as high as any other. */
const LEAD_WEIGHT = 4;
/** A word or two of output is too little to judge an overlap by. */
const LEAST_TOTAL = 20;
/** A tool prints its own name when all is well, so without a failure a lesson must quote more than that. */
const LEAST_PHRASE = 5;
/** A fact may quote ordinary output, so it is recalled only by a failure, and by a closer match than a trap needs. */
const BARS = {
  failure: { directive: 7.5, fact: 10 },
  success: { directive: 11, fact: Infinity },
};

export interface ToolOutput {
  command: string;
  output: string;
  /** The call is known to have failed. Otherwise its output decides. */
  failed?: boolean;
}

/** The entries whose `error` shows, then those whose text quotes it or, without `mustQuote`, describes it. */
export function matchOutput(searcher: Searcher, { command, output, failed }: ToolOutput, mustQuote = false): number[] {
  const { view } = searcher;
  const { failures, telling, all } = errorLines(output);
  const isFailure = failed === true || (failures.length > 0 && !onlyReads(command));
  const bars = isFailure ? BARS.failure : BARS.success;

  const lines = telling.map(stableWords);
  const query = searcher.lookUp(lines.flat().map(analyse));
  const scales = new Scales(query, view.size);
  const ranked = searcher.rank(query, CANDIDATES);
  const [first, second] = ranked;
  // A known error may be one line of a noisy log, so each failure also searches alone.
  const hits = ranked.concat(
    ...failures.map((line) => searcher.rank(searcher.lookUp(stableWords(line).map(analyse)), CANDIDATES_PER_FAILURE)),
  );

  const scored = [...new Set(hits.map(({ entry }) => entry))].flatMap((entry) => {
    const { error = '' } = view.lesson(entry);
    if (error && showsError(all, error, isFailure)) return { entry, margin: Infinity };
    const bar = view.isDirective(entry) ? bars.directive : bars.fact;
    if (bar === Infinity) return [];
    const phrase = sharedPhrase(lines, stableWords(`${error}\n${view.text(entry)}`));
    if ((mustQuote || !isFailure) && phrase < LEAST_PHRASE) return [];
    // The lesson says what its error reads like. Loose words, as of a path or a stack trace, do not make this that one.
    if (error && phrase === 0) return [];
    const overlap = (OVERLAP_WEIGHT * scales.weigh(entry).strength) / Math.max(scales.total, LEAST_TOTAL);
    const lead = entry === first?.entry && second ? LEAD_WEIGHT * Math.min(1, first.score / second.score - 1) : 0;
    return { entry, margin: phrase + overlap + lead - bar };
  });
  return scored
    .filter(({ margin }) => margin >= 0)
    .sort((a, b) => b.margin - a.margin || 0)
    .slice(0, MAX_RECALLED)
    .map(({ entry }) => entry);
}
