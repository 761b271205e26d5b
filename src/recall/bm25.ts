import { ENTRY_MASK, STRENGTH_MASK, STRENGTH_SHIFT, STRENGTH_UNIT, strengthIn } from './index/format';
import type { Holders } from './holders';

const K1 = 1.2;
const B = 0.75;
/** Fixed, and not the vault's own mean, so that a score means the same among three notes as among 10,000. */
export const USUAL_LENGTH = 60;

/** The leaders are sorted and cut back when there are this many times the limit. */
const SPARE_LEADERS = 3;

export interface WeighedTerm {
  holders: Holders;
  weight: number;
}

export interface Hit {
  entry: number;
  score: number;
}

/** Near 1 for one mention in a note of usual length, and never above `K1 + 1`. */
export const saturation = (count: number, length: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / USUAL_LENGTH));

export const rarity = (holders: number, lessons: number): number =>
  Math.log(1 + (lessons - holders + 0.5) / (holders + 0.5));

/**
 * The best `limit` visible entries, best first. Once `budget` postings have been read, the more common terms only add to
 * the scores of the entries that lead by then, so that the cost stops growing with the vault.
 */
export function bm25(visible: Uint8Array, terms: WeighedTerm[], limit: number, budget = Infinity): Hit[] {
  const scores = new Float32Array(visible.length);
  let leaders = new Set<number>();
  // Scores only grow, so an entry below the last of the best so far need not be looked at until it grows again.
  let floor = 0;
  const best = (): number[] => [...leaders].sort((a, b) => scores[b]! - scores[a]! || a - b).slice(0, limit);

  function scan({ holders, weight }: WeighedTerm): void {
    // Between the chunks of a bundle an import is a getter, so the loop uses local copies.
    const [unit, entryMask, shift, mask] = [weight * STRENGTH_UNIT, ENTRY_MASK, STRENGTH_SHIFT, STRENGTH_MASK];
    for (const { postings, offset } of holders.lists) {
      // Unpacked by hand: a cold hook runs this in the interpreter, where a call costs more than the work.
      for (let at = 0, { length } = postings; at < length; at++) {
        const posting = postings[at]!;
        const entry = offset + (posting & entryMask);
        if ((scores[entry]! += unit * ((posting >> shift) & mask)) <= floor) continue;
        if (!visible[entry] || leaders.add(entry).size < SPARE_LEADERS * limit) continue;
        const kept = best();
        leaders = new Set(kept);
        floor = scores[kept.at(-1)!]!;
      }
    }
  }

  let read = 0;
  for (const term of terms.toSorted((a, b) => a.holders.count - b.holders.count)) {
    read += term.holders.count;
    if (read <= budget || leaders.size === 0) scan(term);
    else for (const entry of leaders) scores[entry]! += term.weight * strengthIn(term.holders.postingOf(entry));
  }
  return best().map((entry) => ({ entry, score: scores[entry]! }));
}
