import { getLanguage } from 'obsidian';
import { openMachine } from '../../machine/machine';
import { claudePluginFolder } from '../../agents/claude-code/plugin';
import { withRunnableCommands } from '../../setup/runnable';
import { codeOf, messageOf, valuesOf } from '../../text/errors';
import { redact } from '../../text/redact';
import { en } from './en';
import { ko } from './ko';
import type { Cause } from './wording';

export const LANGUAGE = getLanguage() === 'ko' ? 'ko' : 'en';

/** The interface's words. Obsidian restarts when its language is changed. */
export const t = { en, ko }[LANGUAGE];

/** Every message of the core passes here, because the user may have no `casebook` on their PATH. */
function runnable(message: string): string {
  if (!message.includes('casebook ')) return message;
  try {
    const machine = openMachine();
    return withRunnableCommands(message, machine.env, claudePluginFolder(machine));
  } catch {
    // The settings are damaged, and that message also names Connect.
    return message;
  }
}

/** For these, the other side's own account adds something, such as which model is missing or when a limit resets. */
const WITH_ACCOUNT = ['rejected', 'unreachable', 'no-model', 'usage-limit', 'no-client', 'bad-credential'];

function wordingOf({ code = '', message, values = {} }: Cause): string | undefined {
  const wording = t.errors[code];
  if (typeof wording !== 'string') return wording?.(values);
  // That account follows the core's sentence, in brackets.
  return wording + ((WITH_ACCOUNT.includes(code) && /(?<=\.) \(.*\)$/.exec(message)?.[0]) || '');
}

/** The core's messages are in English and point to the command line, so they are worded again here, by their code. */
export const worded = (cause: Cause): string => runnable(wordingOf(cause) ?? cause.message);

export const causeOf = (error: unknown): Cause => ({
  code: codeOf(error),
  message: redact(messageOf(error)),
  values: valuesOf(error),
});

export const explain = (error: unknown): string => worded(causeOf(error));

/** A failure of background work. `detail` is the core's own account, where there is no wording for its cause. */
export function wordedProblem(area: string, cause: Cause): { text: string; detail?: string } {
  const leads: Record<string, string | undefined> = t.problems;
  const lead = leads[area.replace(/^hook-.*/, 'hook')] ?? t.problems.other;
  const wording = wordingOf(cause);
  if (wording) return { text: `${lead} ${runnable(wording)}` };
  const account = runnable(cause.message);
  return LANGUAGE === 'en' ? { text: account } : { text: lead, detail: account };
}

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
