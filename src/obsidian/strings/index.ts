import { getLanguage } from 'obsidian';
import { openMachine } from '../../machine/machine';
import { claudePluginFolder } from '../../setup/claude-plugin';
import { withRunnableCommands } from '../../setup/runnable';
import { codeOf, messageOf } from '../../text/errors';
import { redact } from '../../text/redact';
import { en } from './en';
import { ko } from './ko';

export const LANGUAGE = getLanguage() === 'ko' ? 'ko' : 'en';

/** The interface's words. Obsidian restarts when its language is changed. */
export const t = { en, ko }[LANGUAGE];

/** Every message of the core passes here, because the user may have no `casebook` on their PATH. */
export function runnable(message: string): string {
  if (!message.includes('casebook ')) return message;
  try {
    const machine = openMachine();
    return withRunnableCommands(message, machine.env, claudePluginFolder(machine));
  } catch {
    // The settings are damaged, and that message also names Connect.
    return message;
  }
}

/** The core's messages are in English and point to the command line, so the usual ones are worded again here. */
export function worded({ code = '', message }: { code?: string; message: string }): string {
  const wordings: Record<string, string | undefined> = t.errors;
  const own = wordings[code];
  // What the other side said follows the core's sentence, in brackets.
  return runnable(own ? own + (/(?<=\.) \(.*\)$/.exec(message)?.[0] ?? '') : message);
}

export const explain = (error: unknown): string => worded({ code: codeOf(error), message: redact(messageOf(error)) });

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

export function ago(time: number): string {
  const seconds = (Date.now() - time) / 1000;
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? [];
  return unit ? new Intl.RelativeTimeFormat(LANGUAGE).format(-Math.floor(seconds / size), unit) : t.justNow;
}
