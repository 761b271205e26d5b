import { bm25, rarity, type Hit, type WeighedTerm } from './bm25';
import { Holders } from './holders';
import { termOf } from './index/format';
import type { View } from './index/view';
import type { Closeness } from './embeddings/closeness';
import type { Word } from './tokens';

/** More distinct words than this add cost and no meaning. */
const MAX_WORDS = 64;
/** The postings that a prompt or an output may cost. A search reads them all. */
const EVENT_POSTINGS = 4000;
/** Reciprocal rank fusion: how far past the limit each ranking is read, and how much first places are evened out. */
const FUSED = 30;
const RANK_OFFSET = 5;
/** A word is common when more than this share of the lessons hold it, and more than a few. */
const COMMON_SHARE = 0.1;
const FEW_HOLDERS = 4;

/** A distinct word of a query, with the lessons that hold all of it and those that hold each of its parts. */
export interface QueryWord {
  word: Word;
  whole: Holders;
  parts: Holders[];
}

/** Looks words up in one view, each term once. */
export class Searcher {
  private readonly known = new Map<string, Holders>();

  constructor(readonly view: View) {}

  lookUp(words: Word[]): QueryWord[] {
    const distinct = new Map(words.filter(({ isStop }) => !isStop).map((word) => [word.stem, word]));
    return [...distinct.values()].slice(0, MAX_WORDS).map((word) => ({
      word,
      whole: this.holdersOf(word.stem),
      parts: word.parts.map((part) => this.holdersOf(part)),
    }));
  }

  /** The one ranking behind every interface. The parts of a word together count as much as the word. */
  rank(query: QueryWord[], limit: number, { budget = EVENT_POSTINGS, among = this.view.visible } = {}): Hit[] {
    const weighed = (holders: Holders, share: number): WeighedTerm => ({
      holders,
      weight: share * rarity(holders.count, this.view.size),
    });
    const terms = query.flatMap(({ whole, parts }) => [
      weighed(whole, 1),
      ...parts.map((part) => weighed(part, 1 / parts.length)),
    ]);
    return bm25(among, terms, limit, budget);
  }

  /** The ranking by words, fused with that by meaning when there is one. */
  search(words: Word[], limit: number, closeness?: Closeness): number[] {
    const byWords = this.rank(this.lookUp(words), closeness ? limit + FUSED : limit, { budget: Infinity }).map(
      ({ entry }) => entry,
    );
    if (!closeness) return byWords;
    const scores = new Map<number, number>();
    for (const ranking of [byWords, closeness.nearest(limit + FUSED)]) {
      ranking.forEach((entry, place) => scores.set(entry, (scores.get(entry) ?? 0) + 1 / (place + RANK_OFFSET)));
    }
    return [...scores.keys()].sort((a, b) => scores.get(b)! - scores.get(a)!).slice(0, limit);
  }

  /** Whether so many lessons hold a word that it is the vocabulary of the project, and not the subject of one of them. */
  isCommon(stem: string): boolean {
    return this.holdersOf(stem).count > Math.max(FEW_HOLDERS, COMMON_SHARE * this.view.size);
  }

  private holdersOf(term: string): Holders {
    let holders = this.known.get(term);
    if (!holders) this.known.set(term, (holders = new Holders(this.view, termOf(term))));
    return holders;
  }
}
