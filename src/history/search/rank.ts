import { rarity, saturation, USUAL_LENGTH } from '../../recall/bm25';
import { termOf } from '../../recall/index/format';
import { COUNT_BITS, MOST_COUNTED, type HistorySegment, type IndexedSource } from './index-files';

/** A source, and where it is in the index. */
export interface Located {
  source: IndexedSource;
  segment: HistorySegment;
  entry: number;
  /** When the source began and ended, in milliseconds. */
  time: number;
  end: number;
}

export interface BestPassage {
  located: Located;
  /** Its first piece, counted from the start of the source. */
  piece: number;
  score: number;
}

/** Scores are whole numbers, because a new process allocates memory for each fraction that it works out. */
const SCORE_UNIT = 10_000;

/** What a term adds to a passage that has it 0, 1, 2… times. Passages are all about as long, so length plays no part. */
const gainsOf = (weight: number): Int32Array =>
  new Int32Array(2 * MOST_COUNTED + 1).map((_, count) =>
    Math.ceil(SCORE_UNIT * weight * saturation(count, USUAL_LENGTH)),
  );

/** Passage `n` is pieces `n` and `n + 1`. */
function addTerm(scores: Int32Array, postings: Int32Array, gains: Int32Array): void {
  const [bits, mask] = [COUNT_BITS, MOST_COUNTED];
  for (let at = 0, last = -1, lastCount = 0, { length } = postings; at < length; at++) {
    const piece = postings[at]! >> bits;
    const count = postings[at]! & mask;
    const before = last === piece - 1 ? lastCount : 0;
    scores[piece] = scores[piece]! + gains[count]!;
    if (piece > 0) scores[piece - 1] = scores[piece - 1]! + gains[before + count]! - gains[before]!;
    last = piece;
    lastCount = count;
  }
}

/** A call takes only so many arguments. */
const MAX_ARGUMENTS = 20_000;

function highest(scores: Int32Array): number {
  const first = Reflect.apply(Math.max, undefined, scores.subarray(0, MAX_ARGUMENTS)) as number;
  return scores.length > MAX_ARGUMENTS ? Math.max(first, highest(scores.subarray(MAX_ARGUMENTS))) : first;
}

/** The best passage, by BM25, of each of the `wanted` sources that has any of the terms. Best first. */
export function bestPassages(segments: HistorySegment[], wanted: Located[], terms: string[]): BestPassage[] {
  const scores = new Map(segments.map((segment) => [segment, new Int32Array(segment.header.pieces)]));
  const pieces = segments.reduce((sum, { header }) => sum + header.pieces, 0);
  for (const term of new Set(terms)) {
    const lists = segments.map((segment) => segment.postings(termOf(term)));
    const holders = lists.reduce((sum, { length }) => sum + length, 0);
    const gains = gainsOf(rarity(holders, pieces));
    segments.forEach((segment, at) => addTerm(scores.get(segment)!, lists[at]!, gains));
  }
  return wanted
    .map((located) => {
      const { source, segment, entry } = located;
      const last = (segment.header.sources[entry + 1]?.first ?? segment.header.pieces) - 1;
      const own = scores.get(segment)!.subarray(source.first, last);
      const score = highest(own);
      return { located, piece: own.indexOf(score), score };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.located.end - a.located.end);
}
