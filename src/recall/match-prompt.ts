import { sizePenalty, RelevanceScorer, type MatchEvidence } from './evidence';
import { matchOutput } from './match-output';
import { closenessOf, type Closeness, type Similarities } from './embeddings/closeness';
import { matchOwnPhrases } from './own-phrases';
import type { Searcher } from './query';
import { questionsIn } from './questions';
import { stemsOf, wordsOf } from './tokens';
import { isEveryday } from './word-lists';

const MAX_RECALLED = 5;
const CANDIDATES = 24;

// The evidence that a lesson needs in an empty vault, and how that rises as the vault fills.
// docs/contributing.md lists how many right and wrong recalls other thresholds would give.
const BY_WORDS = { threshold: 8.5, perSizePenalty: 1.13 };
const WITH_EMBEDDINGS = { threshold: 15.5, perSizePenalty: 3.1 };
/** What a cosine of 1 counts for. */
const COSINE_WEIGHT = 30;

/** A text that weighs more than a usual sentence has more chances to match. */
const USUAL_WEIGHT = 30;
const THRESHOLD_PER_WORDINESS = 6;
/** A short question that a lesson covers whole needs few words. */
const COVERAGE_FROM = 0.6;
const COVERAGE_BONUS = 6;

/**
 * The lessons of one project share its vocabulary. So one that says when it applies, by phrases or by its error, needs
 * this much more evidence, less the share of its title or of a phrase that the prompt says. It needs no more if it holds
 * all that was asked.
 */
const OTHER_OCCASION = 8;
/** What an unconfirmed lesson needs on top: about one more telling word. */
const UNCONFIRMED = 3.5;

export interface PromptMatch {
  entry: number;
  /** How far its evidence is above the threshold, or below it. */
  margin: number;
}

/** One shared word is chance, unless it is all that was asked. */
const sharesASubject = ({ words, specificWords, coverage }: MatchEvidence): boolean =>
  specificWords > 0 && (words > 1 || coverage > 0.99);

function candidatesFor(searcher: Searcher, question: string, closeness: Closeness | undefined): PromptMatch[] {
  const { view } = searcher;
  const words = wordsOf(question);
  // Small talk is made of everyday words.
  if (words.every(({ stem, isStop }) => isStop || isEveryday(stem))) return [];
  const query = searcher.lookUp(words);
  const scorer = new RelevanceScorer(query, view.size);
  const wordiness = THRESHOLD_PER_WORDINESS * Math.log(Math.max(1, scorer.total / USUAL_WEIGHT));

  const said = new Set(words.flatMap(({ stem, parts }) => [stem, ...parts]));
  const weightOf = (stems: string[]): number =>
    stems.reduce((sum, stem) => sum + (isEveryday(stem) || searcher.isCommon(stem) ? 1 : 2), 0);
  function shareSaid(phrase: string): number {
    const stems = [...new Set(stemsOf(phrase))];
    return weightOf(stems.filter((stem) => said.has(stem))) / Math.max(1, weightOf(stems));
  }

  const byWords = searcher.rank(query, CANDIDATES).map(({ entry }) => entry);
  return [...new Set([...byWords, ...(closeness?.nearest(CANDIDATES) ?? [])])].flatMap((entry) => {
    const evidence = scorer.weigh(entry);
    const cosine = closeness?.of(entry);
    if (cosine === undefined && !sharesASubject(evidence)) return [];
    const { threshold, perSizePenalty } = cosine === undefined ? BY_WORDS : WITH_EMBEDDINGS;
    // Chance matches grow with the number of notes, but a heap of clipped facts must not drown a few traps and rules.
    const competitors = view.isDirective(entry) ? view.directives : view.size;
    const covered = Math.max(0, evidence.coverage - COVERAGE_FROM) / (1 - COVERAGE_FROM);
    const score = evidence.strength + COSINE_WEIGHT * (cosine ?? 0) + COVERAGE_BONUS * covered;
    const forSize = perSizePenalty * sizePenalty(competitors);
    const margin = score - threshold - forSize - wordiness;
    if (margin <= 0) return { entry, margin };
    const { title, appliesWhen, error, unconfirmed } = view.lesson(entry);
    const asked = evidence.specificWords > 1 ? covered : 0;
    const fit = appliesWhen.length > 0 || error ? Math.max(asked, ...[title, ...appliesWhen].map(shareSaid)) : 1;
    // Both penalties allow for chance matches, so only the greater counts.
    const forOccasion = Math.max(0, OTHER_OCCASION * (1 - fit) - forSize);
    return { entry, margin: margin - forOccasion - (unconfirmed ? UNCONFIRMED : 0) };
  });
}

/** The lessons that come closest to any question in a prompt, the clearest first, each once. */
export function weighPrompt(searcher: Searcher, prompt: string, similarities?: Similarities): PromptMatch[] {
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
  const named = questionsIn(prompt).flatMap((question) => matchOwnPhrases(searcher.view, question));
  return [...new Set([...pasted, ...named, ...asked])].slice(0, MAX_RECALLED);
}
