// BM25 says which lesson fits best, but not whether any fits. This measures how much a lesson has in common with a
// text, on a scale that does not depend on the size of the vault.
import { USUAL_LENGTH, type WeighedTerm } from './bm25';
import type { Holders } from './holders';
import { lengthIn, strengthIn } from './index/format';
import type { QueryWord } from './query';
import { isEveryday } from './word-lists';

/** Among thousands of notes any one rare word is met by chance, so rarity past one note in thirty proves no more. */
const RARE_WORD = 3.5;
const EVERYDAY_WORD = 2.5;
/** A vault is weighed as if it also held this many unrelated notes, which gives three notes usable weights. */
const IMAGINED_NOTES = 100;
/** Past this, more notes bring true matches as fast as false ones. */
const FULL_VAULT = 2000;
/** A Latin word amid Korean, Chinese or Japanese was chosen because it is the technical term. */
const BORROWED_WORD = 1.3;
/** An identifier such as `maxRetryCount` is a phrase, which nobody types by chance. */
const IDENTIFIER_WORDS = 2;
/** A long note shares words with more texts than BM25 allows for. */
const LENGTH_PENALTY = 3;

export interface MatchEvidence {
  /** About `RARE_WORD` for each telling word that the lesson holds, and more where it repeats it. */
  strength: number;
  /** The share of the text's weight that the lesson holds. */
  coverage: number;
  /** How many of the text's words the lesson holds, and how many of those are not everyday words. */
  words: number;
  specificWords: number;
}

const isEastAsian = ({ word }: QueryWord): boolean => word.stem >= '\u3041';

/** How many times more notes the vault has than an empty one is imagined to have, as a logarithm. */
export const sizePenalty = (lessons: number): number => Math.log(1 + Math.min(lessons, FULL_VAULT) / IMAGINED_NOTES);

/** Weighs lessons against one text. */
export class RelevanceScorer {
  /** The weight of all of the text's words. */
  readonly total: number = 0;
  private readonly words: { whole: WeighedTerm; parts: WeighedTerm[]; span: number; isSpecific: boolean }[] = [];

  constructor(query: QueryWord[], lessons: number) {
    const isMixed = query.some(isEastAsian);
    for (const queryWord of query) {
      const { word, whole, parts } = queryWord;
      const isAsian = isEastAsian(queryWord);
      const isSpecific = !isEveryday(word.stem);
      const weighed = (holders: Holders, share: number): WeighedTerm => {
        const rarity = Math.log((lessons + IMAGINED_NOTES) / (holders.count + 1));
        const weight = Math.min(rarity, isSpecific ? RARE_WORD : EVERYDAY_WORD);
        return { holders, weight: share * weight * (isMixed && !isAsian ? BORROWED_WORD : 1) };
      };
      const span = parts.length > 1 && !isAsian && whole.count > 0 ? IDENTIFIER_WORDS : 1;
      const term = weighed(whole, span);
      this.words.push({ whole: term, parts: parts.map((part) => weighed(part, 1 / parts.length)), span, isSpecific });
      // Notes in another language could not hold the word, so its absence says nothing.
      if (whole.count > 0 || !isAsian) this.total += term.weight;
    }
  }

  weigh(entry: number): MatchEvidence {
    const evidence = { strength: 0, coverage: 0, words: 0, specificWords: 0 };
    let length = 0;
    const add = ({ holders, weight }: WeighedTerm): boolean => {
      const posting = holders.postingOf(entry);
      if (!posting) return false;
      length ||= lengthIn(posting);
      evidence.strength += weight * strengthIn(posting);
      evidence.coverage = Math.min(1, evidence.coverage + weight / this.total);
      return true;
    };
    this.words.forEach(({ whole, parts, span, isSpecific }) => {
      const held = add(whole) ? span : Number(parts.length > 0 && parts.filter(add).length >= parts.length / 2);
      evidence.words += held;
      if (held > 0 && isSpecific) evidence.specificWords++;
    });
    evidence.strength -= LENGTH_PENALTY * Math.log(Math.max(1, length / USUAL_LENGTH));
    return evidence;
  }
}
