import { crowding, Scales, type Evidence } from './evidence';
import { matchOutput } from './match-output';
import { closenessOf, type Closeness, type Similarities } from './embeddings/closeness';
import type { Searcher } from './query';
import { questionsIn } from './questions';
import { wordsOf } from './tokens';
import { isEveryday } from './word-lists';

const MAX_RECALLED = 5;
const CANDIDATES = 24;

// The evidence that a lesson needs in an empty vault, and how that rises as the vault fills.
// docs/search.md has the recall and silence that other bars would give.
const BY_WORDS = { bar: 8.5, perCrowding: 1.13 };
const WITH_EMBEDDINGS = { bar: 15.5, perCrowding: 3.1 };
/** What a cosine of 1 counts for. */
const COSINE_WEIGHT = 30;

/** A text that weighs more than a usual sentence has more chances to match. */
const USUAL_WEIGHT = 30;
const BAR_PER_WORDINESS = 6;
/** A short question that a lesson covers whole needs few words. */
const COVERAGE_FROM = 0.6;
const COVERAGE_BONUS = 6;

export interface Candidate {
  entry: number;
  /** How far its evidence is above the bar, or below it. */
  margin: number;
}

/** One shared word is chance, unless it is all that was asked. */
const sharesASubject = ({ words, specificWords, coverage }: Evidence): boolean =>
  specificWords > 0 && (words > 1 || coverage > 0.99);

function candidatesFor(searcher: Searcher, question: string, closeness: Closeness | undefined): Candidate[] {
  const { view } = searcher;
  const words = wordsOf(question);
  // Small talk is made of everyday words.
  if (words.every(({ stem, isStop }) => isStop || isEveryday(stem))) return [];
  const query = searcher.lookUp(words);
  const scales = new Scales(query, view.size);
  const wordiness = BAR_PER_WORDINESS * Math.log(Math.max(1, scales.total / USUAL_WEIGHT));

  const byWords = searcher.rank(query, CANDIDATES).map(({ entry }) => entry);
  return [...new Set([...byWords, ...(closeness?.nearest(CANDIDATES) ?? [])])].flatMap((entry) => {
    const evidence = scales.weigh(entry);
    const cosine = closeness?.of(entry);
    if (cosine === undefined && !sharesASubject(evidence)) return [];
    const { bar, perCrowding } = cosine === undefined ? BY_WORDS : WITH_EMBEDDINGS;
    // Chance matches grow with the number of notes, but a heap of clipped facts must not drown a few traps and rules.
    const rivals = view.isDirective(entry) ? view.directives : view.size;
    const covered = Math.max(0, evidence.coverage - COVERAGE_FROM) / (1 - COVERAGE_FROM);
    const score = evidence.strength + COSINE_WEIGHT * (cosine ?? 0) + COVERAGE_BONUS * covered;
    return { entry, margin: score - bar - perCrowding * crowding(rivals) - wordiness };
  });
}

/** The lessons that come closest to any question in a prompt, the clearest first, each once. */
export function weighPrompt(searcher: Searcher, prompt: string, similarities?: Similarities): Candidate[] {
  const seen = new Set<number>();
  return questionsIn(prompt)
    .flatMap((question) => candidatesFor(searcher, question, closenessOf(searcher.view, question, similarities)))
    .sort((a, b) => b.margin - a.margin)
    .filter(({ entry }) => !seen.has(entry) && seen.add(entry))
    .slice(0, MAX_RECALLED);
}

/** The entries whose error was pasted, then those that the prompt is about. */
export function matchPrompt(searcher: Searcher, prompt: string, similarities?: Similarities): number[] {
  const pasted = prompt.trim().includes('\n') ? matchOutput(searcher, { command: '', output: prompt }, true) : [];
  const asked = weighPrompt(searcher, prompt, similarities).flatMap(({ entry, margin }) => (margin > 0 ? entry : []));
  return [...new Set([...pasted, ...asked])].slice(0, MAX_RECALLED);
}
