import { invocations, type Invocation, type Shell } from './shell-words';

/** Programs that run their arguments as a command. */
const WRAPPERS = new Set(['sudo', 'env', 'time', 'timeout', 'nice', 'nohup', 'exec', 'command', 'xargs']);
const WRAPPER_ARGUMENT = /^(-|\w+=|[\d.]+[smhd]?$)/;

/** `env CI=1 timeout 5 make` is also `timeout 5 make` and `make`. */
function unwrapped(invocation: Invocation): Invocation[] {
  const forms = [invocation];
  for (const { assignments, words } of forms) {
    const onlyLooksUp = words[0] === 'command' && /^-v$/i.test(words[1] ?? '');
    if (!WRAPPERS.has(words[0] ?? '') || onlyLooksUp || forms.length > WRAPPERS.size) break;
    const program = words.findIndex((word, index) => index > 0 && !WRAPPER_ARGUMENT.test(word));
    if (program > 0)
      forms.push({ assignments: [...assignments, ...words.slice(1, program)], words: words.slice(program) });
  }
  return forms;
}

// A program's path is compared as written: `.venv/bin/python` is often the very fix for `python`.
const beginsWith = (run: Invocation, prefix: Invocation): boolean =>
  prefix.words.every((word, index) => run.words[index] === word) &&
  prefix.assignments.every((assignment) => run.assignments.includes(assignment));

/** Parses the command line once, and tells for any `avoid` prefix whether the line would run it. */
export function avoidMatcher(commandLine: string, shell: Shell = 'bash'): (avoid: string) => boolean {
  const runs = invocations(commandLine, shell).flatMap(unwrapped);
  return (avoid) => {
    const prefixes = invocations(avoid, shell);
    return prefixes.length > 0 && prefixes.every((prefix) => runs.some((run) => beginsWith(run, prefix)));
  };
}

export const matchesAvoid = (commandLine: string, avoid: string, shell: Shell = 'bash'): boolean =>
  avoidMatcher(commandLine, shell)(avoid);
