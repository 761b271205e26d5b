import { signatureOf } from '../../history/meetings';
import type { Step } from '../../history/steps';
import { pacer } from '../../machine/pace';
import { counted } from '../../text/shorten';
import { addTo, byFrequency, groupBy } from '../../text/tally';
import { poolOf, type Episode } from '../episodes';
import { guardName } from '../slug';
import {
  countProjects,
  countSessions,
  HABIT_SESSIONS,
  projectsToShare,
  suggestionOf,
  type Point,
  type Suggestion,
} from '../suggestion';
import { beginsWith, blamesProject, culpritOf, type Culprit } from './culprit';

/** A way round is found within a few calls, or it is something else. */
const RECOVERY_STEPS = 4;

interface Failure extends Episode, Culprit {
  error: string;
  /** What worked instead. */
  instead?: string;
}

/** The next command that worked and kept most of the failed one's words. */
function recovery({ command, prefix }: Culprit, later: Step[]): string | undefined {
  const words = command.split(' ');
  return later
    .flatMap(({ commands = [], error }) => (error ? [] : commands))
    .filter((next) => !beginsWith(next, prefix))
    .find((next) => words.filter((word) => next.split(/[ /]/).includes(word)).length >= words.length / 2);
}

export function failuresIn(episode: Episode): Failure[] {
  const { steps = [] } = episode;
  return steps.flatMap((step, at) => {
    const culprit = culpritOf(step);
    if (!culprit || !step.error) return [];
    const instead = recovery(culprit, steps.slice(at + 1, at + 1 + RECOVERY_STEPS));
    return { ...episode, ...culprit, error: step.error, instead };
  });
}

/** Failures of one command, in order of time. */
type Failures = [Failure, ...Failure[]];

/** Tells whether a command has worked since it began to fail, anywhere or in one project. Then it must not be stopped. */
export async function successes(episodes: Episode[]): Promise<(failures: Failures, project?: string) => boolean> {
  const pace = pacer();
  const programOf = (command: string): string => command.split(' ', 1).join();
  const byProgram = new Map<string, { command: string; episode: Episode; unchecked?: true }[]>();
  for (const episode of episodes) {
    for (const { commands = [], error, unchecked } of episode.steps ?? []) {
      for (const command of error ? [] : commands)
        addTo(byProgram, programOf(command), { command, episode, unchecked });
    }
    await pace();
  }
  return (failures, project) => {
    const [first, last = first] = [failures[0], failures.at(-1)];
    const runs = (byProgram.get(programOf(first.prefix)) ?? []).filter(
      ({ command, episode }) =>
        episode.at >= first.at && (!project || project === episode.project.key) && beginsWith(command, first.prefix),
    );
    // `| tail` can cut a refusal off, so one quiet run between refusals proves nothing.
    return (
      runs.some(({ unchecked }) => !unchecked || !first.named) ||
      runs.filter(({ episode }) => episode.at > last.at).length > 1
    );
  };
}

export function guardAgainst(failures: Failures, points: Point[]): Suggestion {
  const [{ prefix }] = failures;
  const [error = ''] = byFrequency(failures.map((failure) => failure.error));
  const projects = projectsToShare(failures);
  const recoveries = groupBy(failures, ({ instead = '' }) => instead);
  const instead = byFrequency(failures.flatMap((failure) => failure.instead ?? [])).find(
    (command) => countProjects(recoveries.get(command) ?? []) >= projects,
  );
  return suggestionOf(
    {
      name: guardName(prefix),
      type: 'guard',
      title: `Stop ${prefix}, which fails with “${error}”`,
      points: instead ? [...points, { points: 1, reason: `${instead} worked instead`, bonus: true }] : points,
      recipe: { kind: 'guard', avoid: prefix, error, instead },
    },
    failures,
    ({ command }) => command,
  );
}

function pointsFor(failures: Failures): Point[] {
  const sessions = countSessions(failures);
  const points: Point[] = [
    { points: sessions < HABIT_SESSIONS ? 1 : 3, reason: `failed the same way in ${counted(sessions, 'session')}` },
    { points: 2, reason: 'has not worked since', bonus: true },
  ];
  if (failures[0].named) points.push({ points: 2, reason: 'the error blames the command itself', bonus: true });
  return points;
}

/** A command that keeps failing in one way, and never works, is a guard. `episodes` are in order of time. */
export async function findFailingCommands(episodes: Episode[]): Promise<Suggestion[]> {
  const pace = pacer();
  const hasWorked = await successes(episodes);
  const alike = new Map<string, Failure[]>();
  for (const episode of episodes) {
    for (const failure of failuresIn(episode)) {
      const pool = blamesProject(failure.error) ? episode.project.key : poolOf(episode);
      addTo(alike, [pool, failure.prefix, failure.named || signatureOf(failure.error)].join('\n'), failure);
    }
    await pace();
  }

  const found: Suggestion[] = [];
  const recurs = (failures: Failure[]): failures is Failures => countSessions(failures) > 1;
  for (const failures of [...alike.values()].filter(recurs)) {
    // Where a command works in some project, each of the others is judged alone.
    const hopeless = hasWorked(failures)
      ? [...groupBy(failures, ({ project }) => project.key).values()]
          .filter(recurs)
          .filter((some) => !hasWorked(some, some[0].project.key))
      : [failures];
    found.push(...hopeless.map((some) => guardAgainst(some, pointsFor(some))));
    await pace();
  }
  return found;
}
