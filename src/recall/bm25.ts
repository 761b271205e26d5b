import { countIn, entryIn, lengthAt, LENGTH_STEPS, stepIn } from './index/format';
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

/** The lessons in scope that hold one term. */
export class Holders {
  readonly count: number = 0;
  private readonly lists: Int32Array[];

  constructor(
    private readonly view: View,
    term: number,
  ) {
    const { visible, parts } = view;
    this.lists = parts.map(({ segment }) => segment.postings(term));
    let count = 0;
    this.lists.forEach((list, part) => {
      const { offset } = parts[part]!;
      for (let at = 0; at < list.length; at++) count += visible[offset + entryIn(list[at]!)]!;
    });
    this.count = count;
  }

  /** The posting of one entry, or zero. */
  postingOf(entry: number): number {
    const part = this.view.parts.findLastIndex(({ offset }) => offset <= entry);
    const list = this.lists[part]!;
    const wanted = entry - this.view.parts[part]!.offset;
    let low = 0;
    for (let high = list.length; low < high;) {
      const middle = (low + high) >> 1;
      if (entryIn(list[middle]!) < wanted) low = middle + 1;
      else high = middle;
    }
    return low < list.length && entryIn(list[low]!) === wanted ? list[low]! : 0;
  }

  addTo(scores: Float32Array, weight: number, lengths: Float64Array): void {
    this.lists.forEach((list, part) => {
      const { offset } = this.view.parts[part]!;
      for (let at = 0; at < list.length; at++) {
        const posting = list[at]!;
        scores[offset + entryIn(posting)]! += weight * saturation(countIn(posting), lengths[stepIn(posting)]!);
      }
    });
  }
}

/** The best `limit` visible entries by their scores, best first. */
function best({ visible }: View, scores: Float32Array, limit: number): Hit[] {
  let hits: Hit[] = [];
  let floor = 0;
  const trim = (): Hit[] => hits.sort((a, b) => b.score - a.score).slice(0, limit);
  for (let entry = 0; entry < scores.length; entry++) {
    if (scores[entry]! <= floor || !visible[entry]) continue;
    if (hits.push({ entry, score: scores[entry]! }) < 2 * limit) continue;
    hits = trim();
    floor = hits.at(-1)?.score ?? 0;
  }
  return trim();
}

export function bm25(view: View, terms: { holders: Holders; weight: number }[], limit: number): Hit[] {
  const lengths = new Float64Array(LENGTH_STEPS).map((_, step) => lengthAt(step));
  const scores = new Float32Array(view.visible.length);
  for (const { holders, weight } of terms) holders.addTo(scores, weight, lengths);
  return best(view, scores, limit);
}
