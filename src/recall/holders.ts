import { ENTRY_MASK } from './index/format';
import type { View } from './index/view';

/** About the steps of the two binary searches that count one run. */
const STEPS_PER_RUN = 24;

/** The position of the first posting at or after an entry of its segment. */
function positionOf(postings: Int32Array, entry: number): number {
  let low = 0;
  for (let high = postings.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((postings[middle]! & ENTRY_MASK) < entry) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The lessons in scope that hold one term. */
export class Holders {
  readonly count: number;
  /** The postings of each segment, and the number of its first entry. */
  readonly lists: { postings: Int32Array; offset: number }[] = [];

  constructor({ visible, parts }: View, term: number) {
    let count = 0;
    for (const { segment, offset, runs } of parts) {
      const postings = segment.postings(term);
      if (postings.length > 0) this.lists.push({ postings, offset });
      if (postings.length > runs.length * STEPS_PER_RUN) {
        for (const run of runs) count += positionOf(postings, run[1]) - positionOf(postings, run[0]);
      } else {
        for (let at = 0; at < postings.length; at++) count += visible[offset + (postings[at]! & ENTRY_MASK)]!;
      }
    }
    this.count = count;
  }

  /** The posting of one entry, or zero. */
  postingOf(entry: number): number {
    let list = this.lists.length - 1;
    while (list >= 0 && this.lists[list]!.offset > entry) list--;
    if (list < 0) return 0;
    const { postings, offset } = this.lists[list]!;
    const posting = postings[positionOf(postings, entry - offset)] ?? 0;
    return offset + (posting & ENTRY_MASK) === entry ? posting : 0;
  }
}
