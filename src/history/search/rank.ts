import { rarity, saturation, USUAL_LENGTH } from '../../recall/bm25';
import { termOf } from '../../recall/index/format';
import { COUNT_BITS, MOST_COUNTED, type HistorySegment, type IndexedSource } from './index-files';

/** A source, and where it is in the index. */
export interface Located {
  source: IndexedSource;
  segment: HistorySegment;
  entry: number;
  /** The source's date, in milliseconds. */
  time: number;
}

export interface BestPassage extends Located {
  /** Its first piece, counted from the start of the source. */
  piece: number;
  score: number;
}

/** Passages are all about as long, so length plays no part. */
const STRENGTHS = Array.from({ length: 2 * MOST_COUNTED + 1 }, (_, count) => saturation(count, USUAL_LENGTH));

/** Passage `n` is pieces `n` and `n + 1`. */
function addTerm(scores: Float32Array, postings: Int32Array, weight: number): void {
  const [bits, mask] = [COUNT_BITS, MOST_COUNTED];
  for (let at = 0; at < postings.length; at++) {
    const piece = postings[at]! >> bits;
    const count = postings[at]! & mask;
    const next = postings[at + 1] ?? 0;
    scores[piece]! += weight * STRENGTHS[count + (next >> bits === piece + 1 ? next & mask : 0)]!;
    if (piece > 0 && (at === 0 || postings[at - 1]! >> bits !== piece - 1))
      scores[piece - 1]! += weight * STRENGTHS[count]!;
  }
}

/** The best passage, by BM25, of each of the `wanted` sources that has any of the terms. Best first. */
export function bestPassages(segments: HistorySegment[], wanted: Located[], terms: string[]): BestPassage[] {
  const scores = new Map(segments.map((segment) => [segment, new Float32Array(segment.header.pieces)]));
  const pieces = segments.reduce((sum, { header }) => sum + header.pieces, 0);
  for (const term of new Set(terms)) {
    const lists = segments.map((segment) => segment.postings(termOf(term)));
    const weight = rarity(
      lists.reduce((sum, { length }) => sum + length, 0),
      pieces,
    );
    segments.forEach((segment, at) => addTerm(scores.get(segment)!, lists[at]!, weight));
  }
  return wanted
    .flatMap((located) => {
      const { source, segment, entry } = located;
      const end = (segment.header.sources[entry + 1]?.first ?? segment.header.pieces) - 1;
      const own = scores.get(segment)!.subarray(source.first, end);
      let piece = 0;
      for (let at = 1; at < own.length; at++) if (own[at]! > own[piece]!) piece = at;
      return own[piece] ? { ...located, piece, score: own[piece]! } : [];
    })
    .sort((a, b) => b.score - a.score || b.time - a.time);
}
