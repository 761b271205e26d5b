import { pacer } from '../machine/pace';
import type { Lesson } from '../notes/lesson';
import { rarity, saturation } from './bm25';
import { termCounter } from './index/describe';
import { termOf } from './index/format';
import { tokenize } from './tokens';

export type SimilarLessons = (lessons: readonly Lesson[], text: string, limit: number) => Promise<Lesson[]>;

/**
 * Ranks lessons of any status that are in memory and may not be indexed yet, best first. The function that it returns
 * analyses each lesson once, so keep it for as long as the note store.
 */
export function similarityRanker(): SimilarLessons {
  const countTerms = termCounter();
  const analysed = new WeakMap<Lesson, { terms: Int32Array; weights: Float32Array }>();
  function analyse(lesson: Lesson): { terms: Int32Array; weights: Float32Array } {
    const { counts, length } = countTerms(lesson);
    const weights = Float32Array.from(counts.values(), (count) => saturation(count, length));
    const analysis = { terms: Int32Array.from(counts.keys()), weights };
    analysed.set(lesson, analysis);
    return analysis;
  }

  return async (lessons, text, limit) => {
    const pace = pacer();
    const holders = new Map(tokenize(text).map((term) => [termOf(term), [] as [Lesson, number][]]));
    for (const lesson of lessons) {
      const { terms, weights } = analysed.get(lesson) ?? analyse(lesson);
      for (let at = 0; at < terms.length; at++) holders.get(terms[at]!)?.push([lesson, weights[at]!]);
      const pause = pace();
      if (pause) await pause;
    }
    const scores = new Map<Lesson, number>();
    for (const list of holders.values()) {
      const weight = rarity(list.length, lessons.length);
      for (const [lesson, strength] of list) scores.set(lesson, (scores.get(lesson) ?? 0) + weight * strength);
      await pace();
    }
    return [...scores.keys()].sort((a, b) => scores.get(b)! - scores.get(a)!).slice(0, limit);
  };
}
