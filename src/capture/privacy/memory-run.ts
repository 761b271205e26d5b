import type { Machine } from '../../machine/machine';
import { isWithin } from '../../machine/project-key';

/** Opens every prompt of Casebook's `claude` child. It also keeps text that starts with `/` from being a command. */
export const OWN_PROMPT = 'Casebook request, not a conversation.';

const KNOWN_OPENING =
  /^(?:You are a Claude-Mem|Hello memory agent|<observed_from_primary_session>|Context: This summary will be shown|Warmup$)/i;
const ASKS_FOR_MEMORY = /summar|extract|distil|observ|memor|analy[sz]|lesson|gotcha|요약|추출/i;
const NAMES_A_RECORD = /transcript|conversation|session|대화|세션/i;
const EMBEDS_A_RECORD =
  /<(?:transcript|conversation|session)\b|^[ \t#*[<"-]{0,6}(?:assistant|claude)[\]>:*"]|"role": ?"assistant"/im;
const INSTRUCTION_CHARACTERS = 1500;

/** The folders in which Casebook and claude-mem start `claude`. */
export const isMemoryToolFolder = (machine: Machine, folder: string): boolean =>
  isWithin(folder, machine.home) || /[\\/]\.claude-mem(?:[\\/]|$)/.test(folder);

/** Judges a session by its first prompt. A person may paste a conversation too, but not from a script. */
export function isMemoryToolPrompt(prompt: string, { headless }: { headless: boolean }): boolean {
  if (prompt.startsWith(OWN_PROMPT) || KNOWN_OPENING.test(prompt)) return true;
  const instruction = prompt.slice(0, INSTRUCTION_CHARACTERS);
  return (
    headless && ASKS_FOR_MEMORY.test(instruction) && NAMES_A_RECORD.test(instruction) && EMBEDS_A_RECORD.test(prompt)
  );
}
