import { invocations, type Invocation, type Shell } from './shell-words';

/** Programs that run their arguments as a command. */
const WRAPPERS = new Set(['sudo', 'env', 'time', 'timeout', 'nice', 'nohup', 'exec', 'command', 'xargs']);
const WRAPPER_ARGUMENT = /^(-|\w+=|[\d.]+[smhd]?$)/;
/** `-d` and `-D` are different options of most programs, whatever shell starts them. */
const SHORT_OPTION = /^-[a-z]{1,3}$/i;

/** An invocation, with or without the wrappers before its program. */
export interface Run extends Invocation {
  /** The words that were left off. */
  wrappers: string[];
}

/** `env CI=1 timeout 5 make` is also `timeout 5 make` and `make`. */
function unwrapped(invocation: Invocation): Run[] {
  const forms: Run[] = [{ ...invocation, wrappers: [] }];
  for (const { wrappers, words } of forms) {
    const onlyLooksUp = words[0] === 'command' && /^-v$/i.test(words[1] ?? '');
    if (!WRAPPERS.has(words[0] ?? '') || onlyLooksUp || forms.length > WRAPPERS.size) break;
    const program = words.findIndex((word, index) => index > 0 && !WRAPPER_ARGUMENT.test(word));
    if (program > 0)
      forms.push({ ...invocation, wrappers: [...wrappers, ...words.slice(0, program)], words: words.slice(program) });
  }
  return forms;
}

export const runsOf = (commandLine: string, shell: Shell): Run[] => invocations(commandLine, shell).flatMap(unwrapped);

const isSameWord = (word: string, other = '', shell: Shell): boolean =>
  word === other || (shell === 'powershell' && !SHORT_OPTION.test(word) && word.toLowerCase() === other.toLowerCase());

// A program's path is compared as written: `.venv/bin/python` is often the very fix for `python`.
const beginsWith = (run: Run, prefix: Invocation): boolean =>
  prefix.words.every((word, index) => isSameWord(word, run.words[index], run.shell)) &&
  prefix.assignments.every((assignment) => run.assignments.includes(assignment) || run.wrappers.includes(assignment));

export interface PrefixMatch {
  run: Run;
  /** How many of its words the prefix names. */
  length: number;
}

/** The runs that begin with a prefix. One of several commands needs them all, and matches at its last. */
export function matchPrefix(runs: Run[], prefix: string, shell: Shell): PrefixMatch[] {
  const matches = invocations(prefix, shell).map((command) =>
    runs.filter((run) => beginsWith(run, command)).map((run) => ({ run, length: command.words.length })),
  );
  return matches.every((found) => found.length > 0) ? (matches.at(-1) ?? []) : [];
}

/** Parses the command line once, and tells for any `avoid` prefix whether the line would run it. */
export function avoidMatcher(commandLine: string, shell: Shell = 'bash'): (avoid: string) => boolean {
  const runs = runsOf(commandLine, shell);
  return (avoid) => matchPrefix(runs, avoid, shell).length > 0;
}

export const matchesAvoid = (commandLine: string, avoid: string, shell: Shell = 'bash'): boolean =>
  avoidMatcher(commandLine, shell)(avoid);
