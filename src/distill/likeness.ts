import { tokenize } from '../recall/tokens';
import { fold } from './quote';

/** What is compared of a lesson, whether it is a candidate, a note, or the record of one that is gone. */
export interface Gist {
  title: string;
  text: string;
  quotes?: string[];
  error?: string;
}

export type Likeness = 'same' | 'opposed' | 'different';

/** The share of each title that the other lesson must contain. The same proof makes up for freer wording. */
const COVERED = { byWording: 0.75, withSameProof: 0.5 };
/** An echo has at least so many terms, and this share of them is the lesson's. */
const ECHO = { terms: 3, share: 0.85 };
/** Recall gives no more of a lesson than this, and a whole page of text would hold any few words. */
const RECALLED_CHARACTERS = 1000;

const DENIAL = /\b(?:instead of|rather than|not|no|never|avoid|\w+n['’]t)\b|지 ?(?:않|말|마)[가-힣]*|금지|없[가-힣]*/gi;
const EMPHASIS = /\b(?:always|must|should|do|does)\b|항상|반드시|절대/gi;
/** The thing turned down in "a, not b", and in "b 대신 a". */
const TURNED_DOWN = /\b(?:instead of|rather than|not|never|over)\b([^,;:]{1,60})|(\S{1,40}) ?(?:대신|말고)/gi;

export const termsOf = (text: string): Set<string> => new Set(tokenize(text));

const missing = (terms: Set<string>, from: Set<string>): string[] => [...terms].filter((term) => !from.has(term));

/** The share of `terms` that `other` has too. */
export const overlap = (terms: Set<string>, other: Set<string>): number =>
  terms.size === 0 ? 0 : 1 - missing(terms, other).length / terms.size;

const subjectOf = (title: string): Set<string> => termsOf(title.replace(DENIAL, ' ').replace(EMPHASIS, ' '));
const isDenial = (title: string): boolean => title.search(DENIAL) >= 0;
/** Numbers and names such as C++, which tell two lessons apart although search passes over them. */
const marksIn = (title: string): string => [...new Set(title.match(/\d+|\b[A-Z][#+]+/g))].sort().join();

const turnedDown = (title: string): Set<string> =>
  termsOf([...title.matchAll(TURNED_DOWN)].map(([, after, before]) => after ?? before).join(' '));

/** "Use a, not b" and "Use b, not a" have the same words, as have "Always x" and "Never x". */
function areOpposed(a: string, b: string): boolean {
  const [subjectA, subjectB] = [subjectOf(a), subjectOf(b)];
  const [downA, downB] = [turnedDown(a), turnedDown(b)];
  const favours = (subject: Set<string>, down: Set<string>, othersDown: Set<string>): boolean =>
    missing(othersDown, down).some((term) => subject.has(term));
  if (favours(subjectA, downA, downB) && favours(subjectB, downB, downA)) return true;
  return isDenial(a) !== isDenial(b) && overlap(subjectA, subjectB) === 1 && overlap(subjectB, subjectA) === 1;
}

/** "Use a, not b" against a lesson that is for b, and knows nothing of a. */
function overrules(title: string, other: Gist): boolean {
  const down = turnedDown(title);
  const mentioned = termsOf(`${other.title} ${other.text}`);
  const isForIt = !isDenial(other.title) && overlap(down, subjectOf(other.title)) > 0;
  return isForIt && missing(subjectOf(title), down).some((term) => !mentioned.has(term));
}

export function haveSameProof(a: Gist, b: Gist): boolean {
  const proofs = ({ quotes = [], error }: Gist): string[] => [...quotes, ...(error ? [error] : [])].map(fold);
  return proofs(a).some((proof) => proofs(b).includes(proof));
}

/** Whether a quote only gives a lesson's own text back. One that the lesson already rests on is a fresh statement. */
export function echoes(quote: string, lesson: Gist): boolean {
  if (lesson.quotes?.some((known) => fold(known) === fold(quote))) return false;
  const terms = termsOf(quote);
  const recalled = termsOf(`${lesson.title} ${lesson.text.slice(0, RECALLED_CHARACTERS)}`);
  return terms.size >= ECHO.terms && overlap(terms, recalled) >= ECHO.share;
}

/** Catches plain repeats only. A wrong match would lose a lesson, so finer judgement is left to the extractor. */
export function compare(a: Gist, b: Gist): Likeness {
  if (fold(a.title).toLowerCase() === fold(b.title).toLowerCase()) return 'same';
  const [subjectA, subjectB] = [subjectOf(a.title), subjectOf(b.title)];
  const [allA, allB] = [termsOf(`${a.title} ${a.text}`), termsOf(`${b.title} ${b.text}`)];
  const covered = Math.min(overlap(subjectA, allB), overlap(subjectB, allA));
  const sameProof = haveSameProof(a, b);
  if (covered < (sameProof ? COVERED.withSameProof : COVERED.byWording)) return 'different';
  if (areOpposed(a.title, b.title)) return 'opposed';
  if (!sameProof && (overrules(a.title, b) || overrules(b.title, a))) return 'opposed';

  const [marksA, marksB] = [marksIn(a.title), marksIn(b.title)];
  if (marksA && marksB && marksA !== marksB) return 'different';
  // One sentence with one word exchanged, such as "staging" for "production", is about something else.
  const exchanged = [missing(subjectA, subjectB), missing(subjectB, subjectA)].every(({ length }) => length === 1);
  return exchanged && !sameProof ? 'different' : 'same';
}
