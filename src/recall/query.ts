import { bm25, Holders, rarity, type Hit } from './bm25';
import { termOf } from './index/format';
import type { View } from './index/view';
import type { Word } from './tokens';

/** More distinct words than this add cost and no meaning. */
const MAX_WORDS = 64;
/** The parts of a word together count for this much of a word of their own. */
const PARTS_SHARE = 1;

export interface QueryTerm {
  holders: Holders;
  weight: number;
}

/** A distinct word of a query, with the term for all of it and those for its parts. */
export interface QueryWord {
  word: Word;
  whole: QueryTerm;
  parts: QueryTerm[];
}

export function lookUp(view: View, words: Word[]): QueryWord[] {
  const distinct = new Map(words.filter(({ isStop }) => !isStop).map((word) => [word.stem, word]));
  const term = (text: string, share: number): QueryTerm => {
    const holders = new Holders(view, termOf(text));
    return { holders, weight: share * rarity(holders.count, view.size) };
  };
  return [...distinct.values()].slice(0, MAX_WORDS).map((word) => ({
    word,
    whole: term(word.stem, 1),
    parts: word.parts.map((part) => term(part, PARTS_SHARE / word.parts.length)),
  }));
}

/** The one ranking behind every interface. */
export const rank = (view: View, query: QueryWord[], limit: number): Hit[] =>
  bm25(
    view,
    query.flatMap(({ whole, parts }) => [whole, ...parts]),
    limit,
  );
