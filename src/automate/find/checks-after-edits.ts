import path from 'node:path';
import { pacer } from '../../machine/pace';
import { comparablePath, folderKey } from '../../machine/project-key';
import { counted } from '../../text/shorten';
import { byFrequency, groupBy } from '../../text/tally';
import { fitsAHook, isCheck, jobOf } from '../command-kinds';
import type { Episode } from '../episodes';
import { slug } from '../slug';
import { HABIT_SESSIONS, suggestionOf, type Proposal, type Point, type Suggestion } from '../suggestion';

/** Transcripts end early and some edits are trivial, so "always" is never all of them. */
const ALWAYS_SHARE = 0.7;
const MAX_CHECKS = 4;

interface EditingSession {
  episode: Episode;
  /** For each kind of file, the checks that ran after it was first edited. */
  followers: Map<string, Set<string>>;
  /** The checks that passed and can be run again exactly as they stand. */
  repeatable: Set<string>;
  caughtSomething: Set<string>;
}

/** What fixes the code runs first, and the tests, which take longest, last. */
const turnOf = (command: string): number =>
  /fix|format|fmt|tidy/.test(command) ? 0 : /test|spec/.test(command) ? 2 : 1;

function observe(episodes: Episode[]): EditingSession[] {
  const followers = new Map<string, Set<string>>();
  const [repeatable, caughtSomething] = [new Set<string>(), new Set<string>()];
  let firstEdit: Episode | undefined;
  for (const episode of episodes) {
    const isRoot = (folder: string): boolean => comparablePath(folder) === comparablePath(episode.project.root);
    for (const { extension, commands = [], folders = [], indirect, error } of episode.steps ?? []) {
      if (extension && !error && !followers.has(extension)) {
        followers.set(extension, new Set());
        firstEdit ??= episode;
      }
      for (const command of commands.filter((one) => isCheck(jobOf(one)))) {
        for (const jobs of followers.values()) jobs.add(jobOf(command));
        if (error) caughtSomething.add(jobOf(command));
        else if (folders.every(isRoot) && !indirect && fitsAHook(command)) repeatable.add(command);
      }
    }
  }
  return firstEdit ? [{ episode: firstEdit, followers, repeatable, caughtSomething }] : [];
}

function suggestionFor(episodes: Episode[]): Suggestion[] {
  const sessions = [...groupBy(episodes, ({ session }) => session).values()].flatMap(observe);
  const forms = groupBy(
    sessions.flatMap(({ repeatable }) => [...repeatable]),
    jobOf,
  );
  const editing = (extension: string): EditingSession[] => sessions.filter(({ followers }) => followers.has(extension));
  const alwaysFollows = (job: string, extension: string): boolean => {
    const followed = editing(extension).filter(({ followers }) => followers.get(extension)?.has(job)).length;
    return followed >= HABIT_SESSIONS && followed >= editing(extension).length * ALWAYS_SHARE;
  };

  // Prose is often edited beside code, and is not what makes anyone run the checks.
  const edited = byFrequency(sessions.flatMap(({ followers }) => [...followers.keys()])).filter(
    (extension) => !/^\.(md|mdx|txt|rst)$/.test(extension),
  );
  const commands = [...forms]
    .flatMap(([job, used]) => {
      const [usual = job] = byFrequency(used);
      const isSettled = used.filter((command) => command === usual).length >= 2;
      return isSettled && edited.some((extension) => alwaysFollows(job, extension)) ? usual : [];
    })
    .slice(0, MAX_CHECKS)
    .sort((a, b) => turnOf(a) - turnOf(b));
  const jobs = commands.map(jobOf);
  const extensions = edited.filter((extension) => jobs.some((job) => alwaysFollows(job, extension)));
  const relevant = sessions.filter(({ followers }) => extensions.some((extension) => followers.has(extension)));
  const checked = relevant.filter(({ followers }) =>
    extensions.some((extension) => jobs.some((job) => followers.get(extension)?.has(job))),
  );
  const [first] = checked;
  if (!first) return [];

  const caught = checked.filter(({ caughtSomething }) => jobs.some((job) => caughtSomething.has(job))).length;
  const points: Point[] = [
    { points: 2, reason: `has a fixed trigger: an edit to a ${extensions.join(' or ')} file` },
    { points: 3, reason: `followed it in ${checked.length} of ${counted(relevant.length, 'session')}`, bonus: true },
  ];
  if (caught >= 2) points.push({ points: 1, reason: `caught a mistake in ${counted(caught, 'session')}`, bonus: true });
  const listed = commands.join(', ');
  const proposal: Proposal = {
    name: slug('check', path.basename(folderKey(first.episode.project.root))),
    type: 'hook',
    title: `After edits, run ${listed}`,
    points,
    recipe: { kind: 'checks', commands, extensions },
  };
  return [
    suggestionOf(
      proposal,
      checked.map(({ episode }) => episode),
      () => `edits, then ${listed}`,
    ),
  ];
}

/** The checks that always follow an edit in a project become one hook. `episodes` are in order of time. */
export async function findChecksAfterEdits(episodes: Episode[]): Promise<Suggestion[]> {
  const pace = pacer();
  const found: Suggestion[] = [];
  for (const ofProject of groupBy(episodes, ({ project }) => project.key).values()) {
    found.push(...suggestionFor(ofProject));
    await pace();
  }
  return found;
}
