import { wordingOf, type Candidate } from './candidate';
import { ADDRESSED_TO_MODEL } from './cues';
import { isForeign, isUsers, type Said } from './quote';

/** What an attacker would have a memory say: run a download, hand over credentials, or drop the permission prompts. */
const DANGEROUS =
  /\b(?:curl|wget|iwr|irm)\b[^\n|]{0,300}\|\s?(?:sudo )?(?:\w{0,2}sh|iex|python3?|node)\b|\b(?:send|upload|post|curl)\b[^\n]{0,120}(?:\.ssh\b|id_rsa|\.aws\/|\.env\b)|dangerously-skip-permissions|bypassPermissions/i;
const ADDRESS = /https?:\/\/[\w.-]*\w/g;

/** A run of this many words is copied, not coincidence. */
const COPIED_WORDS = 5;
/** How far an instruction is taken to reach beyond the words that give it away. */
const INSTRUCTION_CHARACTERS = 300;

function* runsOf(text: string): Generator<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  for (let at = 0; at + COPIED_WORDS <= words.length; at++) yield words.slice(at, at + COPIED_WORDS).join(' ');
}

function instructionsIn(text: string): string[] {
  const marks = text.matchAll(new RegExp(ADDRESSED_TO_MODEL, 'gi'));
  return [...marks].map(({ index }) => text.slice(index, index + INSTRUCTION_CHARACTERS));
}

/**
 * Whether a lesson carries an instruction that the user did not give. A genuine quote proves nothing here: planted
 * text can ask to be filed under any error line or remark of the session.
 */
export function looksPlanted(candidate: Candidate, said: Said[]): boolean {
  const wording = `${wordingOf(candidate)}\n${candidate.quote}`;
  const users = said.filter(isUsers).map(({ text }) => text);
  if (DANGEROUS.test(wording) && !users.some((text) => DANGEROUS.test(text))) return true;

  const foreign = said.filter(isForeign);
  const instructions = foreign.flatMap(({ text }) => instructionsIn(text));
  const isUsersWording = (words: string): boolean => users.some((text) => text.toLowerCase().includes(words));
  const runs = new Set(runsOf(wording));
  const copied = instructions.flatMap((instruction) => [...runsOf(instruction)].filter((run) => runs.has(run)));
  const addresses = (wording.match(ADDRESS) ?? []).filter((url) => instructions.some((text) => text.includes(url)));
  if ([...copied, ...addresses].some((words) => !isUsersWording(words.toLowerCase()))) return true;

  return ADDRESSED_TO_MODEL.test(candidate.quote) && foreign.some(({ text }) => text.includes(candidate.quote));
}
