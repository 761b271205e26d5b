// A phrase of `applies_when` recalls its lesson when the prompt says it, however everyday its words are.
import { keyOf } from './index/format';
import type { View } from './index/view';
import { stemsOf } from './tokens';
import { isEveryday } from './word-lists';

const CLAUSE_END = /[.?!:;,](?=\s|$)|[。？！、，\n+&]|\b(?:and|then|but)\b/i;
const KEY_WORDS = 2;
/** Of the lessons whose phrases begin alike, only the best ranked are read. */
const MAX_PER_KEY = 100;
/** A phrase of one word, such as "commit", is asked for only by a short clause that opens with it. */
const SHORT_CLAUSE = 3;

const keyOfStems = (stems: string[]): number => keyOf('phrase', stems.slice(0, KEY_WORDS).join(' '));

/** The key by which the index finds the lessons of a phrase. */
export function phraseKey(phrase: string): number | undefined {
  const stems = stemsOf(phrase);
  return stems.length > 0 ? keyOfStems(stems) : undefined;
}

/** The entries that have a phrase which the question says, apart from endings and words such as "the". Longest first. */
export function matchOwnPhrases(view: View, question: string): number[] {
  const stems = stemsOf(question);
  const clauses = question.split(CLAUSE_END).map(stemsOf);
  const openers = clauses.flatMap((clause) => (clause.length <= SHORT_CLAUSE ? clause.slice(0, 1) : []));
  const starts = [...openers.map((stem) => [stem]), ...stems.slice(1).map((stem, at) => [stems[at]!, stem])];
  const said = ` ${stems.join(' ')} `;
  const isSaid = (phrase: string[]): boolean =>
    phrase.length > 1 ? said.includes(` ${phrase.join(' ')} `) : openers.includes(phrase[0] ?? '');

  return [...new Set(starts.flatMap((start) => view.having(keyOfStems(start), MAX_PER_KEY)))]
    .map((entry) => {
      const { appliesWhen, unconfirmed, kind } = view.lesson(entry);
      // One everyday word is no close match for a trap, which most such requests never meet.
      const needsMore = unconfirmed && (kind === 'gotcha' || kind === 'knowledge');
      const lengths = appliesWhen
        .map(stemsOf)
        .filter((phrase) => isSaid(phrase) && !(needsMore && phrase.length === 1 && phrase.every(isEveryday)))
        .map(({ length }) => length);
      return { entry, length: Math.max(0, ...lengths) };
    })
    .filter(({ length }) => length > 0)
    .sort((a, b) => b.length - a.length)
    .map(({ entry }) => entry);
}
