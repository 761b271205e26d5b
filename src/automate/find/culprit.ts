import { FREE_TEXT, REFUSAL, type Step } from '../../history/steps';
import { isBrowsing, isCheck, jobOf } from '../command-kinds';

/** What one project lacks says nothing about the next. */
export const blamesProject = (error: string): boolean => /script|no rule to make|no module named/i.test(error);

/** The program is missing here, or is this system's own variant of it. */
export const blamesSystem = (error: string): boolean =>
  /: (command )?not found|not recognized as|option -- /.test(error);

export interface Culprit {
  /** The beginning of the command, up to the word that is to blame. */
  prefix: string;
  command: string;
  /** The error names that word. Otherwise the command is blamed only because nothing else ran. */
  named: boolean;
}

/** `rtk bun run test` with "unrecognized subcommand 'bun'" gives `rtk bun`. */
function namedCulprit(commands: string[], error: string): Culprit | undefined {
  // What comes after the refusal's own clause is advice, which names the words that would have been right.
  const [clause = ''] = error.split(/\. |\(choose|; /, 1);
  const named = new Set(clause.replace(REFUSAL, ' ').split(/[\s'"`‘’]+|:(?= |$)/));
  const [deepest] = commands
    .flatMap((command) => {
      const words = command.split(' ');
      const at = words.findLastIndex((word) => named.has(word) || (/^-\w$/.test(word) && named.has(word.slice(1))));
      const isProgramMissing = /not found|not recognized as/.test(error);
      return at > 0 || (at === 0 && isProgramMissing) ? { words: words.slice(0, at + 1), command } : [];
    })
    .sort((a, b) => b.words.length - a.words.length);
  if (!deepest || deepest.words.includes(FREE_TEXT)) return undefined;
  return { prefix: deepest.words.join(' '), command: deepest.command, named: true };
}

/** What to blame for a failed step. A failing test or linter is doing its job, and is never to blame. */
export function culpritOf({ commands = [], error }: Step): Culprit | undefined {
  if (!error) return undefined;
  if (REFUSAL.test(error)) return namedCulprit(commands, error);
  const [command, ...others] = commands.filter((one) => !isBrowsing(jobOf(one)));
  if (!command || others.length > 0) return undefined;
  const job = jobOf(command);
  return isCheck(job) || !beginsWith(command, job) ? undefined : { prefix: job, command, named: false };
}

export const beginsWith = (command: string, prefix: string): boolean => `${command} `.startsWith(`${prefix} `);
