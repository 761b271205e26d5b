import fs from 'node:fs';
import { mayCapture } from '../capture/privacy/consent';
import { userWords } from '../capture/prompt';
import { appendLine } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';
import type { Book } from '../vault/book';
import { appendPrompt } from './prompt-file';
import { keptPrompt } from './prompt-text';

const PROMPTS_BETWEEN_NOTICES = 10;

/** The file grows by a byte a prompt, so sessions can count together without a lock. */
function isNoticeDue(machine: Machine): boolean {
  const counter = statePath(machine, 'prompts-since-notice');
  appendLine(counter, '');
  if (fs.statSync(counter).size < PROMPTS_BETWEEN_NOTICES) return false;
  fs.truncateSync(counter);
  return true;
}

/** Runs on every prompt. Resolves to a notice for the user when one is due and there is something new to suggest. */
export async function logPrompt(
  book: Book,
  { prompt: typed, sessionId, cwd }: { prompt: string; sessionId: string; cwd: string },
): Promise<string | undefined> {
  const { machine } = book;
  const words = machine.config.promptLog ? userWords(typed) : undefined;
  const prompt = words && keptPrompt(machine.config, words);
  if (!prompt || !mayCapture(machine, { sessionId, cwd })) return undefined;
  appendPrompt(book, { prompt, session: sessionId, cwd });
  return isNoticeDue(machine) ? (await import('./notice')).noticeOfNewSuggestions(book) : undefined;
}
