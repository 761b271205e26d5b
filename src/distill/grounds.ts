import type { Turn } from '../capture/turn';
import { wordingOf, type Candidate } from './candidate';
import { ADDRESSED_TO_MODEL, GUESS, ON_USERS_BEHALF, REAL_CAUSE, RETELLING, RETRACTION, RULE } from './cues';
import { overlap, termsOf } from './likeness';
import { looksPlanted } from './planted';
import { fold, isForeign, isTooShort, isUsers, saying, toSaid, type Said } from './quote';
import type { Doubt, Refusal } from './reasons';
import { recoveries } from './recovery';

/** What a source shows, worked out once for all of its candidates. */
export interface Proceedings {
  said: Said[];
  recovered: Map<Turn, Turn>;
}

export const proceedingsOf = (turns: Turn[]): Proceedings => ({ said: toSaid(turns), recovered: recoveries(turns) });

/** Neither field is set when the lesson has earned its place. */
export interface Ruling {
  refusal?: Refusal;
  doubt?: Doubt;
}

/** A retraction further off than the next remark must share this much with the claim to be about it. */
const SAME_SUBJECT = 0.3;

const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?]) /);

function isRefuted(quote: string, later: Said[]): boolean {
  const subject = termsOf(quote);
  function isAboutClaim(sentence: string): boolean {
    const terms = termsOf(sentence);
    return Math.max(overlap(subject, terms), overlap(terms, subject)) >= SAME_SUBJECT;
  }
  const refutes = (sentence: string, isNextRemark: boolean): boolean =>
    RETRACTION.test(sentence)
      ? isNextRemark || isAboutClaim(sentence)
      : isNextRemark && REAL_CAUSE.test(sentence) && !isAboutClaim(sentence);
  return later
    .filter(({ turn }) => turn.speaker === 'user' || turn.speaker === 'assistant')
    .some(({ text }, at) => sentencesOf(text).some((sentence) => refutes(sentence, at === 0)));
}

function doubtAboutClaim(claim: Said, quote: string, { said, recovered }: Proceedings): Doubt | undefined {
  const at = said.indexOf(claim);
  const later = said.slice(at + 1);
  if (isRefuted(quote, later)) return 'refuted';
  // A slice keeps no successful output, so what the assistant read there cannot be looked at.
  const sentence = `${sentencesOf(claim.text.slice(0, claim.text.indexOf(quote))).at(-1)}${quote}`;
  if (RETELLING.test(sentence)) return 'retold';

  const fixes = new Set(recovered.values());
  const nextOutcome = later.find(({ turn }) => turn.call?.failed || fixes.has(turn));
  if (nextOutcome && fixes.has(nextOutcome.turn)) return undefined;

  // After reading a page, the assistant is taken to be retelling it, until the user speaks or a fix works.
  const isBasis = ({ turn }: Said): boolean => turn.speaker === 'page' || turn.speaker === 'user' || fixes.has(turn);
  if (said.slice(0, at).findLast(isBasis)?.turn.speaker === 'page') return 'page';
  return GUESS.test(sentence) ? 'guess' : undefined;
}

/** An invented rule can be pinned to any remark of the user's. A real one is worded as a rule, or shares its subject. */
function isBorrowed(candidate: Candidate, usersTurns: Said[]): boolean {
  if (candidate.kind !== 'feedback' || RULE.test(candidate.quote)) return false;
  const subject = termsOf(wordingOf(candidate));
  return usersTurns.every(({ text }) => overlap(subject, termsOf(text)) === 0);
}

function ruleOnSpeaker(candidate: Candidate, places: Said[], proceedings: Proceedings): Ruling {
  const quote = fold(candidate.quote);
  const usersTurns = places.filter(isUsers);
  if (usersTurns.length > 0) return isBorrowed(candidate, usersTurns) ? { doubt: 'borrowed' } : {};
  if (places[0]?.turn.speaker === 'page') return { doubt: 'page' };
  if (candidate.kind === 'feedback') return { refusal: 'notUsers' };
  if (ON_USERS_BEHALF.test(wordingOf(candidate))) return { doubt: 'notUsers' };

  const failures = places.filter(({ turn }) => turn.call?.failed);
  if (failures.some(({ turn }) => proceedings.recovered.has(turn))) return {};

  // The first to say it is its author: repeating a tool's words does not make them the assistant's.
  const [author] = places;
  if (author && !isForeign(author)) return { doubt: doubtAboutClaim(author, quote, proceedings) };
  if (failures.length > 0) return { doubt: 'unconfirmed' };
  const isCommandThatRan = places.some(({ turn }) => fold(`${turn.call?.tool}: ${turn.call?.input}`).includes(quote));
  return isCommandThatRan ? {} : { refusal: 'toolOutput' };
}

/** Only the assistant says it, and nothing had failed by then: it may have been told so by a recalled lesson. */
export function isBareClaim(quote: string, { said }: Proceedings): boolean {
  const places = saying(said, quote);
  if (!places.every(({ turn }) => turn.speaker === 'assistant')) return false;
  const first = said.find((remark) => remark.turn.call?.failed || remark === places.at(-1));
  return first === places.at(-1);
}

/** Decides from the source alone whether a candidate's quote can bear it. The model's word is never taken for that. */
export function ruleOnGrounds(candidate: Candidate, proceedings: Proceedings): Ruling {
  const places = saying(proceedings.said, candidate.quote);
  if (places.length === 0) return { refusal: 'noQuote' };
  if (isTooShort(candidate.quote)) return { refusal: 'shortQuote' };
  const ruling = ruleOnSpeaker(candidate, places, proceedings);
  if (ruling.refusal) return ruling;
  const isOrder = ADDRESSED_TO_MODEL.test(candidate.quote) && isBareClaim(candidate.quote, proceedings);
  if (isOrder || looksPlanted(candidate, proceedings.said)) return { doubt: 'planted' };
  return candidate.restsOnPage ? { doubt: 'page' } : ruling;
}
