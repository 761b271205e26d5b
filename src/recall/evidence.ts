// BM25 says which lesson fits best, but not whether any fits. This measures how much a lesson has in common with a
// text, on a scale that does not depend on the size of the vault.
import { saturation, USUAL_LENGTH, type Holders } from './bm25';
import { countIn, lengthAt, stepIn } from './index/format';
import type { QueryWord } from './query';
import { isEveryday } from './word-lists';

/** Among thousands of notes any one rare word is met by chance, so rarity past one note in thirty proves no more. */
const RARE_WORD = 3.5;
const EVERYDAY_WORD = 2.5;
/** A vault is weighed as if it also held this many unrelated notes, which gives three notes usable weights. */
const IMAGINED_NOTES = 100;
/** A Latin word amid Korean, Chinese or Japanese was chosen because it is the technical term. */
const BORROWED_WORD = 1.3;
/** An identifier such as `maxRetryCount` is a phrase, which nobody types by chance. */
const IDENTIFIER_WORDS = 2;
/** A long note shares words with more texts than BM25 allows for. */
const LENGTH_PENALTY = 3;

export interface Evidence {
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
export const crowding = (lessons: number): number => Math.log(1 + lessons / IMAGINED_NOTES);

const wordWeight = (stem: string, { count }: Holders, lessons: number): number =>
  Math.min(Math.log((lessons + IMAGINED_NOTES) / (count + 1)), isEveryday(stem) ? EVERYDAY_WORD : RARE_WORD);

/** The text's whole weight, and a function that weighs any entry against it. */
export function weigher(query: QueryWord[], lessons: number): { total: number; weigh: (entry: number) => Evidence } {
  const isMixed = query.some(isEastAsian);
  const words = query.map((queryWord) => {
    const { word, whole, parts } = queryWord;
    const scale = isMixed && !isEastAsian(queryWord) ? BORROWED_WORD : 1;
    const term = (holders: Holders, share: number): [Holders, number] => [
      holders,
      share * scale * wordWeight(word.stem, holders, lessons),
    ];
    const span = parts.length > 1 && !isEastAsian(queryWord) && whole.count > 0 ? IDENTIFIER_WORDS : 1;
    return {
      whole: term(whole, span),
      span,
      parts: parts.map((part) => term(part, 1 / parts.length)),
      isSpecific: !isEveryday(word.stem),
      // Notes in another language could not hold it, so its absence says nothing.
      isForeign: whole.count === 0 && isEastAsian(queryWord),
    };
  });
  const total = words.reduce((sum, { whole, isForeign }) => sum + (isForeign ? 0 : whole[1]), 0);

  function weigh(entry: number): Evidence {
    const evidence = { strength: 0, coverage: 0, words: 0, specificWords: 0 };
    let length = USUAL_LENGTH;
    for (const { whole, parts, span, isSpecific } of words) {
      const isWhole = whole[0].postingOf(entry) !== 0;
      const terms = isWhole ? [whole] : parts;
      let held = 0;
      for (const [holders, weight] of terms) {
        const posting = holders.postingOf(entry);
        if (!posting) continue;
        length = lengthAt(stepIn(posting));
        evidence.strength += weight * saturation(countIn(posting), length);
        evidence.coverage = Math.min(1, evidence.coverage + weight / total);
        held++;
      }
      if (held === 0 || held < terms.length / 2) continue;
      evidence.words += isWhole ? span : 1;
      evidence.specificWords += Number(isSpecific);
    }
    evidence.strength -= LENGTH_PENALTY * Math.log(Math.max(1, length / USUAL_LENGTH));
    return evidence;
  }
  return { total, weigh };
}
