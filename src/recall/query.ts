import { bm25, Holders, rarity, type Hit } from './bm25';
import { termOf } from './index/format';
import type { View } from './index/view';
import type { Word } from './tokens';

/** More distinct words than this add cost and no meaning. */
const MAX_WORDS = 64;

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
  rank(query: QueryWord[], limit: number): Hit[] {
    const weighed = (holders: Holders, share: number): { holders: Holders; weight: number } => ({
      holders,
      weight: share * rarity(holders.count, this.view.size),
    });
    const terms = query.flatMap(({ whole, parts }) => [
      weighed(whole, 1),
      ...parts.map((part) => weighed(part, 1 / parts.length)),
    ]);
    return bm25(this.view, terms, limit);
  }

  private holdersOf(term: string): Holders {
    let holders = this.known.get(term);
    if (!holders) this.known.set(term, (holders = new Holders(this.view, termOf(term))));
    return holders;
  }
}
