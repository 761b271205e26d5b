// What the user has just typed, for checking a quote. Only short hashes of the words are kept, so that this also works in a
// session that must not be captured.
import { maskQuoted, QUOTED } from '../capture/quoted';
import { readJson, writeJson } from '../machine/files';
import type { Machine } from '../machine/machine';
import { quickHash } from '../notes/quick-hash';
import { sessionFile } from '../recall/session/session-log';
import { wordsOf, type Word } from '../recall/tokens';

const KEPT_PROMPTS = 5;
/** A request comes before or after a long paste, so this much of each end is kept. */
const END_CHARACTERS = 4000;
/** Too few to tell a password by, and enough that two words of a prompt seldom share a hash. */
const HASH_BITS = 20;
const QUOTED_RUN = new RegExp(`${QUOTED}[${QUOTED}\\s]*`, 'g');

export interface RecentPrompt {
  at: string;
  /** A hash for each word, in order. It is negative for a word that the user quoted or pasted. */
  words: number[];
  /** The lessons that Claude looked up or stored while it answered, or that the user was told of. */
  ids?: string[];
  /** The lesson that it last proposed for a quote, by the quote's hash. */
  proposed?: Record<number, string>;
}

export const wordHash = ({ stem }: Word): number => (quickHash(stem) >>> (32 - HASH_BITS)) + 1;

function hashesOf(text: string, masked: string): number[] {
  const runs: number[][] = [];
  let from = 0;
  for (const { index, 0: run } of masked.matchAll(QUOTED_RUN)) {
    runs.push(wordsOf(text.slice(from, index)).map(wordHash));
    from = index + run.length;
    runs.push(wordsOf(text.slice(index, from)).map((word) => -wordHash(word)));
  }
  return [...runs.flat(), ...wordsOf(text.slice(from)).map(wordHash)];
}

const ends = (text: string): string =>
  text.length > 2 * END_CHARACTERS ? `${text.slice(0, END_CHARACTERS)} ${text.slice(-END_CHARACTERS)}` : text;

const promptsFile = (machine: Machine, session: string): string => sessionFile(machine, session, 'prompts.json');

/** Oldest first. */
export const recentPrompts = (machine: Machine, session: string): RecentPrompt[] =>
  readJson<RecentPrompt[]>(promptsFile(machine, session)) ?? [];

export function notePrompt(machine: Machine, session: string, typed: string): void {
  const prompt = { at: new Date().toISOString(), words: hashesOf(ends(typed), ends(maskQuoted(typed))) };
  writeJson(promptsFile(machine, session), [...recentPrompts(machine, session), prompt].slice(-KEPT_PROMPTS));
}

function changeLatest(
  machine: Machine,
  session: string,
  change: (latest: RecentPrompt) => Partial<RecentPrompt>,
): void {
  const prompts = recentPrompts(machine, session);
  // A lesson can come up before the first prompt.
  const latest = prompts.pop() ?? { at: new Date().toISOString(), words: [] };
  writeJson(promptsFile(machine, session), [...prompts, { ...latest, ...change(latest) }]);
}

/** The user's next "forget that" may mean one of these. */
export const noteLookedUp = (machine: Machine, session: string, found: string[]): void =>
  changeLatest(machine, session, ({ ids = [] }) => ({ ids: [...new Set([...ids, ...found])] }));

export const noteProposed = (machine: Machine, session: string, quote: string, id: string): void =>
  changeLatest(machine, session, ({ proposed }) => ({ proposed: { ...proposed, [quickHash(quote)]: id } }));

export const proposedFor = (machine: Machine, session: string, quote: string): string[] =>
  recentPrompts(machine, session).flatMap(({ proposed }) => proposed?.[quickHash(quote)] ?? []);
