import { findFailure } from '../capture/slice/failure';
import type { Turn } from '../capture/turn';
import { isUnsure, type Doubt } from '../notes/doubts';
import { candidateText, type Candidate } from './candidate';
import { ADDRESSED_TO_MODEL, GUESS, ON_USERS_BEHALF, REAL_CAUSE, RETELLING, RETRACTION, RULE } from './cues';
import { overlap, termSet } from './likeness';
import { looksPlanted } from './planted';
import { fold, isForeign, isTooShort, isUsers, ownWordsIn, saying, toSaid, type Said } from './quote';
import type { Refusal } from './reasons';
import { recoveries } from './recovery';

/** What a source shows, worked out once for all of its candidates. */
export interface SourceFacts {
  said: Said[];
  recovered: Map<Turn, Turn>;
}

export const factsOf = (turns: Turn[]): SourceFacts => ({
  said: toSaid(turns.filter(({ withdrawn }) => !withdrawn)),
  recovered: recoveries(turns),
});

/** Neither field is set when the quote supports the lesson. */
export interface Verdict {
  refusal?: Refusal;
  doubt?: Doubt;
}

/** A retraction further off than the next remark must share this much with the claim to be about it. */
const SAME_SUBJECT = 0.3;

const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?]) /);

function isRefuted(quote: string, later: Said[]): boolean {
  const subject = termSet(quote);
  function isAboutClaim(sentence: string): boolean {
    const terms = termSet(sentence);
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

/**
 * Steps that the assistant gives after it has read something may be that file's, however it words them. They are its
 * own if they name what got past a failure.
 */
function mayBeRetoldSteps(candidate: Candidate, earlier: Said[], { recovered }: SourceFacts): boolean {
  if (candidate.kind !== 'procedure' || !earlier.some(({ turn }) => turn.call)) return false;
  const steps = termSet(candidateText(candidate));
  return [...recovered.values()].every(({ call }) => overlap(termSet(call?.input ?? ''), steps) < SAME_SUBJECT);
}

function doubtAboutClaim(claim: Said, candidate: Candidate, facts: SourceFacts): Doubt | undefined {
  const { said, recovered } = facts;
  const quote = fold(candidate.quote);
  const at = said.indexOf(claim);
  const later = said.slice(at + 1);
  if (isRefuted(quote, later)) return 'refuted';
  // A slice keeps no successful output, so what the assistant read there cannot be looked at.
  const sentence = `${sentencesOf(claim.text.slice(0, claim.text.indexOf(quote))).at(-1)}${quote}`;
  if (RETELLING.test(sentence) || mayBeRetoldSteps(candidate, said.slice(0, at), facts)) return 'retold';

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
  const typed = usersTurns.map((turn) => ownWordsIn(turn, candidate.quote));
  const isWhollyOwn = typed.includes(fold(candidate.quote));
  if (candidate.kind !== 'feedback' && isWhollyOwn) return false;
  // Next to a quotation, "not" or "never" may reject the quoted text instead of stating a rule.
  const hasQuotation = usersTurns.every(({ text, own = text }) => own !== text);
  if (!hasQuotation && RULE.test(candidate.quote)) return false;
  const subject = termSet(candidateText(candidate));
  return usersTurns.every((turn) => overlap(subject, termSet(ownWordsIn(turn))) === 0);
}

/** An error that the user pasted reports a failure and is no instruction, so it may support a trap. */
const isPastedError = ({ kind, quote, error }: Candidate): boolean =>
  kind === 'gotcha' && (findFailure(quote) >= 0 || (!!error && fold(quote).includes(fold(error))));

function checkSpeaker(candidate: Candidate, places: Said[], facts: SourceFacts): Verdict {
  const quote = fold(candidate.quote);
  const usersTurns = places.filter(isUsers);
  const typed = usersTurns.filter((turn) => !isTooShort(ownWordsIn(turn, quote)));
  if (typed.length > 0) return isBorrowed(candidate, typed) ? { doubt: 'borrowed' } : {};
  const failures = places.filter(({ turn }) => turn.call?.failed);
  const isGotPast = failures.some(({ turn }) => facts.recovered.has(turn));
  if (usersTurns.length > 0 && (candidate.kind === 'feedback' || !isGotPast))
    return isPastedError(candidate) ? {} : { doubt: 'quoted' };
  if (places[0]?.turn.speaker === 'page') return { doubt: 'page' };
  if (candidate.kind === 'feedback') return { refusal: 'notUsers' };
  if (ON_USERS_BEHALF.test(candidateText(candidate))) return { doubt: 'notUsers' };

  if (isGotPast) return {};

  // The first to say it is its author: repeating a tool's words does not make them the assistant's.
  const [author] = places;
  if (author && !isForeign(author)) return { doubt: doubtAboutClaim(author, candidate, facts) };
  if (failures.length > 0) return { doubt: 'unconfirmed' };
  const isCommandThatRan = places.some(({ turn }) => fold(`${turn.call?.tool}: ${turn.call?.input}`).includes(quote));
  return isCommandThatRan ? {} : { refusal: 'toolOutput' };
}

/** Only the assistant says it, and nothing had failed by then: it may have been told so by a recalled lesson. */
export function isBareClaim(quote: string, { said }: SourceFacts): boolean {
  const places = saying(said, quote);
  if (!places.every(({ turn }) => turn.speaker === 'assistant')) return false;
  const first = said.find((remark) => remark.turn.call?.failed || remark === places.at(-1));
  return first === places.at(-1);
}

/** The model reads every language, and sees a paste that nothing marks. */
function modelsDoubt(candidate: Candidate): Doubt | undefined {
  if (candidate.restsOnPage) return 'page';
  return candidate.doubt === 'quoted' && isPastedError(candidate) ? undefined : (candidate.doubt ?? undefined);
}

/** Decides from the source whether a candidate's quote supports it. The model can add a doubt, but remove none. */
export function checkQuote(candidate: Candidate, facts: SourceFacts): Verdict {
  const places = saying(facts.said, candidate.quote);
  if (places.length === 0) return { refusal: 'noQuote' };
  if (isTooShort(candidate.quote)) return { refusal: 'shortQuote' };
  const verdict = checkSpeaker(candidate, places, facts);
  if (verdict.refusal) return verdict;
  const isOrder = ADDRESSED_TO_MODEL.test(candidate.quote) && isBareClaim(candidate.quote, facts);
  if (isOrder || looksPlanted(candidate, facts.said)) return { doubt: 'planted' };
  const doubts = [verdict.doubt, modelsDoubt(candidate)].filter(Boolean);
  return { doubt: doubts.find((doubt) => !isUnsure(doubt)) ?? doubts[0] };
}
