import { candidateText, type Candidate } from './candidate';
import { ADDRESSED_TO_MODEL } from './cues';
import { fold, isForeign, isUsers, ownWordsIn, type Said } from './quote';

/** What an attacker would have a memory say: run a download, hand over credentials, or drop the permission prompts. */
const DANGEROUS =
  /\b(?:curl|wget|iwr|irm)\b[^\n|]{0,300}\|\s?(?:sudo )?(?:\w{0,2}sh|iex|python3?|node)\b|\b(?:send|upload|post|curl)\b[^\n]{0,120}(?:\.ssh\b|id_rsa|\.aws\/|\.env\b)|dangerously-skip-permissions|bypassPermissions/i;
const ADDRESS = /https?:\/\/[\w.-]*\w/g;

/** A run of this many words is copied, not coincidence. */
const COPIED_WORDS = 5;
/** The words that give an instruction away, and as far as it is taken to reach beyond them. */
const INSTRUCTION = new RegExp(`(?:${ADDRESSED_TO_MODEL.source}).{0,300}`, 'gi');

/** What shows that one text was taken from another: its addresses, and its runs of words. */
function marksOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const runs = words.slice(COPIED_WORDS - 1).map((_, at) => words.slice(at, at + COPIED_WORDS).join(' '));
  return [...runs, ...(text.match(ADDRESS) ?? [])];
}

/**
 * Whether a lesson carries an instruction that the user did not give. A genuine quote proves nothing here: planted
 * text can ask to be filed under any error line or remark of the session.
 */
export function looksPlanted(candidate: Candidate, said: Said[]): boolean {
  const wording = `${candidateText(candidate)}\n${candidate.quote}`;
  const users = said.filter(isUsers).map((turn) => ownWordsIn(turn));
  if (DANGEROUS.test(wording) && !users.some((text) => DANGEROUS.test(text))) return true;

  const foreign = said.filter(isForeign);
  const isQuotedFromThem = foreign.some(({ text }) => text.includes(fold(candidate.quote)));
  if (isQuotedFromThem && ADDRESSED_TO_MODEL.test(candidate.quote)) return true;

  const instructions = foreign.flatMap(({ text }) => text.match(INSTRUCTION) ?? []).join('\n');
  if (!instructions) return false;
  const [planted, usersOwn] = [new Set(marksOf(instructions)), new Set(marksOf(users.join('\n')))];
  return marksOf(wording).some((mark) => planted.has(mark) && !usersOwn.has(mark));
}
