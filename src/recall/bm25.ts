import { ENTRY_MASK, STRENGTH_MASK, STRENGTH_SHIFT, STRENGTH_UNIT } from './index/format';
import type { View } from './index/view';

const K1 = 1.2;
const B = 0.75;
/** Fixed, and not the vault's own mean, so that a score means the same among three notes as among 100,000. */
export const USUAL_LENGTH = 60;

export interface Hit {
  entry: number;
  score: number;
}

/** Near 1 for one mention in a note of usual length, and never above `K1 + 1`. */
export const saturation = (count: number, length: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / USUAL_LENGTH));

export const rarity = (holders: number, lessons: number): number =>
  Math.log(1 + (lessons - holders + 0.5) / (holders + 0.5));

// The loops below unpack postings by hand. A cold hook runs them in the interpreter, where a call costs more than they do.

/** The lessons in scope that hold one term. */
export class Holders {
  readonly count: number;
  /** The postings of each segment, and the number of its first entry. */
  readonly lists: { postings: Int32Array; offset: number }[] = [];

  constructor({ visible, parts }: View, term: number) {
    let count = 0;
    for (const { segment, offset, isWhole } of parts) {
      const postings = segment.postings(term);
      const { length } = postings;
      if (length > 0) this.lists.push({ postings, offset });
      if (isWhole) count += length;
      else for (let at = 0; at < length; at++) count += visible[offset + (postings[at]! & ENTRY_MASK)]!;
    }
    this.count = count;
  }

  /** The posting of one entry, or zero. */
  postingOf(entry: number): number {
    let list = this.lists.length - 1;
    while (list >= 0 && this.lists[list]!.offset > entry) list--;
    if (list < 0) return 0;
    const { postings, offset } = this.lists[list]!;
    for (let low = 0, high = postings.length; low < high;) {
      const middle = (low + high) >> 1;
      const found = offset + (postings[middle]! & ENTRY_MASK);
      if (found === entry) return postings[middle]!;
      if (found < entry) low = middle + 1;
      else high = middle;
    }
    return 0;
  }
}

/** The best `limit` visible entries, best first. */
export function bm25({ visible }: View, terms: { holders: Holders; weight: number }[], limit: number): Hit[] {
  const scores = new Float32Array(visible.length);
  // Scores only grow, so an entry that has not reached the last of the best so far need not be looked at again.
  let leaders = new Set<number>();
  let floor = 0;
  const best = (): number[] => [...leaders].sort((a, b) => scores[b]! - scores[a]! || a - b).slice(0, limit);

  // Rare terms come first: they raise the floor soonest.
  for (const { holders, weight } of terms.toSorted((a, b) => b.weight - a.weight)) {
    const unit = weight * STRENGTH_UNIT;
    for (const { postings, offset } of holders.lists) {
      for (let at = 0, { length } = postings; at < length; at++) {
        const posting = postings[at]!;
        const entry = offset + (posting & ENTRY_MASK);
        if ((scores[entry]! += unit * ((posting >> STRENGTH_SHIFT) & STRENGTH_MASK)) <= floor) continue;
        if (!visible[entry] || leaders.add(entry).size < 3 * limit) continue;
        const kept = best();
        leaders = new Set(kept);
        floor = scores[kept.at(-1)!]!;
      }
    }
  }
  return best().map((entry) => ({ entry, score: scores[entry]! }));
}
