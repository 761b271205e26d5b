import { crowding, Scales, type Evidence } from './evidence';
import type { Searcher } from './query';
import { wordsOf } from './tokens';

export const MAX_RECALLED = 5;
const CANDIDATES = 24;

// These were chosen on half of the labelled prompts and checked on the other half; docs/search.md has the curve.
/** The evidence that a lesson needs in an empty vault, and how it rises as the vault fills. */
const BAR = 11;
const BAR_PER_CROWDING = 0.3;
/** A text that weighs more than a usual sentence has more chances to match. */
const USUAL_WEIGHT = 30;
const BAR_PER_WORDINESS = 6;
/** A short question that a lesson covers whole needs few words. */
const COVERAGE_FROM = 0.6;
const COVERAGE_BONUS = 6;
/** Missing a trap, a rule or a procedure costs more than missing a fact, which Claude can look up. */
export const DIRECTIVE_BONUS = 3;

export interface Candidate {
  entry: number;
  /** How far its evidence is above the bar, or below it. */
  margin: number;
}

/** Small talk is made of everyday words, and one shared word is chance unless it is all that was asked. */
const isAboutSomething = ({ words, specificWords, coverage }: Evidence): boolean =>
  specificWords > 0 && (words > 1 || coverage > 0.99);

/** The lessons that rank best for one question, best first. */
export function candidatesFor(searcher: Searcher, question: string): Candidate[] {
  const { view } = searcher;
  const query = searcher.lookUp(wordsOf(question));
  const scales = new Scales(query, view.size);
  const wordiness = Math.log(Math.max(1, scales.total / USUAL_WEIGHT));
  const bar = BAR + BAR_PER_CROWDING * crowding(view.size) + BAR_PER_WORDINESS * wordiness;
  return searcher.rank(query, CANDIDATES).flatMap(({ entry }) => {
    const evidence = scales.weigh(entry);
    if (!isAboutSomething(evidence)) return [];
    const covered = Math.max(0, evidence.coverage - COVERAGE_FROM) / (1 - COVERAGE_FROM);
    const bonus = COVERAGE_BONUS * covered + (view.isDirective(entry) ? DIRECTIVE_BONUS : 0);
    return { entry, margin: evidence.strength + bonus - bar };
  });
}

/** The entries that pass the bar, the clearest first. */
export const passing = (candidates: Candidate[]): number[] =>
  candidates
    .filter(({ margin }) => margin > 0)
    .sort((a, b) => b.margin - a.margin)
    .map(({ entry }) => entry);
