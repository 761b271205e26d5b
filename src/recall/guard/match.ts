import { isReader } from '../../capture/slice/command';
import { invocations, type Invocation, type Shell } from './shell-words';

/** Programs that run their arguments as a command. */
const WRAPPERS = new Set(['sudo', 'env', 'time', 'timeout', 'nice', 'nohup', 'exec', 'command', 'xargs']);
const WRAPPER_ARGUMENT = /^(-|\w+=|[\d.]+[smhd]?$)/;
/** `-d` and `-D` are different options of most programs, whatever shell starts them. */
const SHORT_OPTION = /^-[a-z]{1,3}$/i;
const LOOSE_WORDS = 4;
const TAKES_VALUE = /^(?:-[CcR]|--(?:repo|prefix|filter|cwd|dir))$/;
/** Their arguments are files, even one called `deploy`. */
const HANDLES_FILES = /^(?:mkdir|rmdir|rm|cp|mv|touch|chmod|pushd|du|open|code|man)\b/;
const ONLY_ASKS = /^git tag(?:$| -l| --(?:list|sort|contains|points-at))| --(?:help|dry-run)$/;

/** An invocation, with or without the wrappers before its program. */
export interface Run extends Invocation {
  /** Which of the line's invocations it is. */
  position: number;
  /** The words that were left off. */
  wrappers: string[];
}

/** `env CI=1 timeout 5 make` is also `timeout 5 make` and `make`. */
function unwrapped(invocation: Invocation, position: number): Run[] {
  const forms: Run[] = [{ ...invocation, position, wrappers: [] }];
  for (const { wrappers, words } of forms) {
    const onlyLooksUp = words[0] === 'command' && /^-v$/i.test(words[1] ?? '');
    if (!WRAPPERS.has(words[0] ?? '') || onlyLooksUp || forms.length > WRAPPERS.size) break;
    const program = words.findIndex((word, index) => index > 0 && !WRAPPER_ARGUMENT.test(word));
    if (program > 0)
      forms.push({
        ...invocation,
        position,
        wrappers: [...wrappers, ...words.slice(0, program)],
        words: words.slice(program),
      });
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

/** The runs that begin with a prefix. One of several commands needs them all, and matches at its last. */
export function matchPrefix(runs: Run[], prefix: string, shell: Shell): Run[] {
  const matches = invocations(prefix, shell).map((command) => runs.filter((run) => beginsWith(run, command)));
  return matches.every((found) => found.length > 0) ? (matches.at(-1) ?? []) : [];
}

/** Whether the command line would run a command that begins with `avoid`. */
export const matchesAvoid = (commandLine: string, avoid: string, shell: Shell = 'bash'): boolean =>
  matchPrefix(runsOf(commandLine, shell), avoid, shell).length > 0;

/** `git -C web commit` is also `git commit`, and `vercel deploy` or `./deploy.sh` is also `deploy`. */
function looseForms(run: Run): Run[] {
  const line = run.words.slice(0, LOOSE_WORDS).join(' ');
  if (isReader(line) || HANDLES_FILES.test(line)) return [];
  return [run.words, run.words.slice(1)].map(([program = '', ...rest]) => {
    const start = rest.findIndex((word, at) => !word.startsWith('-') && !TAKES_VALUE.test(rest[at - 1] ?? ''));
    const name = program.replace(/^.*\/|\.\w+$/g, '');
    return { ...run, words: [name, ...(start < 0 ? [] : rest.slice(start))] };
  });
}

/** Whether the runs take the action that `prefix` names. No form of an action is its fix, so this is looser than a guard. */
export function takesAction(runs: Run[], prefix: string, shell: Shell): boolean {
  const acting = [...runs, ...runs.flatMap(looseForms)].filter(({ words }) => !ONLY_ASKS.test(words.join(' ')));
  return matchPrefix(acting, prefix, shell).length > 0;
}
