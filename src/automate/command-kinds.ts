// A command here is one program and its first arguments, separated by single spaces, with `…` for any free text.
import { FREE_TEXT } from '../history/steps';

/** In words, with a wrapper: `time uv run ruff check`. */
const LONGEST_JOB = 5;

const set = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** Claude looks around with these in every task, so they say nothing about any one of them. */
const BROWSING = set(`
  cd pwd ls tree find fd cat head tail less wc grep rg egrep sed awk cut tr sort uniq jq diff stat file which type
  echo printf true test [ sleep date xargs basename dirname export set source read
`);
const TOOLCHAINS = set('git gh npm pnpm yarn bun cargo go uv docker kubectl make');
/** After one of these, the next word still names the job. */
const RUNNERS = set('run exec x -m pr issue release mod compose tool stash');
const READING =
  /^(git (status|diff|log|show|blame|branch|grep|ls-files|rev-parse|merge-base|remote|fetch)|gh (\S+ (view|list|diff|checks|status)|api))$/;
const CHECKING =
  /(^|[ :_/-])(tests?|lint|check|typecheck|format|fmt|vet|build|tidy|clippy|tsc|eslint|prettier|biome|ruff|black|mypy|pyright|pytest|jest|vitest|rspec|rubocop|gofmt)($|[ :_-])/;
const UNFIT_FOR_A_HOOK = /^(git|gh|sudo|rm|docker|kubectl)\b|deploy|publish|release|watch|serve|\bdev\b/;

/** The job that a command does, whatever its arguments: `git commit`, `npm run lint`. A wrapper is left out. */
export function jobOf(command: string): string {
  const words = command.replace(/ -C \S+/, '').split(' ', LONGEST_JOB);
  const [first = '', second = ''] = words;
  if (BROWSING.has(first)) return first;
  const isWrapped = TOOLCHAINS.has(second) && !TOOLCHAINS.has(first);
  const [program = '', ...rest] = isWrapped ? words.slice(1) : words;
  const job = [program];
  for (const word of rest) {
    if (!/^([a-z][\w:-]*|-m)$/.test(word)) break;
    job.push(word);
    if (!RUNNERS.has(word)) break;
  }
  return job.join(' ');
}

export const isBrowsing = (job: string): boolean => BROWSING.has(job) || job === FREE_TEXT;

export const isReadOnly = (job: string): boolean => isBrowsing(job) || READING.test(job);

/** Tests, linters, formatters and builds. */
export const isCheck = (job: string): boolean => !isBrowsing(job) && CHECKING.test(job);

/** A hook runs unasked, so it may only check, in words that mean nothing to a shell on any system. */
export const fitsAHook = (command: string): boolean =>
  isCheck(jobOf(command)) && /^[\w:./=+ -]+$/.test(command) && !UNFIT_FOR_A_HOOK.test(command);
