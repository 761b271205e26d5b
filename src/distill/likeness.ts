// Shared words say which notes a model should compare. They never make two differently worded lessons one.
import type { Draft } from '../notes/change';
import { tokenize } from '../recall/tokens';
import { fold } from './quote';

/** What is compared of a lesson, whether it is a candidate, a note, or the record of one that is gone. */
export interface Gist {
  title: string;
  text: string;
  quotes?: string[];
  error?: string;
}

/** The share of the two titles' words that the other lesson has too. */
const SHARED = { near: 0.35, alike: 0.8 };

export const gistOf = ({ draft, quote }: { draft: Draft; quote: string }): Gist => ({
  title: draft.title,
  text: Object.values(draft.sections).join(' '),
  quotes: [quote],
  error: draft.error,
});

export const termSet = (text: string): Set<string> => new Set(tokenize(text));

/** The share of `terms` that `other` has too. */
export const overlap = (terms: Set<string>, other: Set<string>): number =>
  terms.size === 0 ? 0 : [...terms].filter((term) => other.has(term)).length / terms.size;

const plainTitle = ({ title }: Gist): string =>
  fold(title)
    .toLowerCase()
    .replace(/[.。]$/, '');

export const hasSameTitle = (a: Gist, b: Gist): boolean => plainTitle(a) === plainTitle(b);

export function haveSameProof(a: Gist, b: Gist): boolean {
  const proofs = ({ quotes = [], error }: Gist): string[] => [...quotes, ...(error ? [error] : [])].map(fold);
  return proofs(a).some((proof) => proofs(b).includes(proof));
}

function sharedWords(a: Gist, b: Gist): number {
  const covered = (one: Gist, other: Gist): number =>
    overlap(termSet(one.title), termSet(`${other.title} ${other.text}`));
  return hasSameTitle(a, b) ? 1 : (covered(a, b) + covered(b, a)) / 2;
}

/** Worth pointing out to Claude, which can judge. */
export const isNear = (a: Gist, b: Gist): boolean => haveSameProof(a, b) || sharedWords(a, b) >= SHARED.near;

/** Worth asking the user about, where no model may see both. */
export const isAlike = (a: Gist, b: Gist): boolean =>
  sharedWords(a, b) >= (haveSameProof(a, b) ? SHARED.near : SHARED.alike);

/** The quote is the lesson's own text, word for word. One that the lesson already rests on is a fresh statement. */
export const echoes = (quote: string, { title, text, quotes = [] }: Gist): boolean =>
  !quotes.map(fold).includes(fold(quote)) && fold(`${title} ${text}`).includes(fold(quote));
