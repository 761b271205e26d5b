import { pacer } from '../../machine/pace';
import { counted } from '../../text/shorten';
import { poolOf, type Episode, type Step } from '../history/episode';
import { beginsWith, culpritOf, errorPattern, type Culprit } from '../history/failures';
import { countSessions, HABIT_SESSIONS, slug, suggestionOf, type Point, type Suggestion } from '../suggestion';
import { addTo, byFrequency, groupBy } from '../tally';

/** A way round is found within a few calls, or it is something else. */
const RECOVERY_STEPS = 4;

export interface Failure extends Episode, Culprit {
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

/** Tells whether a command has worked since the given time, in which case stopping it would be wrong. */
export async function successes(
  episodes: Episode[],
): Promise<(prefix: string, since: string, project?: string) => boolean> {
  const pace = pacer();
  const byProgram = new Map<string, { command: string; episode: Episode }[]>();
  for (const episode of episodes) {
    for (const { commands = [], error, unchecked } of episode.steps ?? []) {
      if (error || unchecked) continue;
      for (const command of commands) addTo(byProgram, command.split(' ', 1).join(), { command, episode });
    }
    await pace();
  }
  return (prefix, since, project) =>
    (byProgram.get(prefix.split(' ', 1).join()) ?? []).some(
      ({ command, episode }) =>
        episode.at >= since && (project ?? episode.project.key) === episode.project.key && beginsWith(command, prefix),
    );
}

export function guardAgainst(failures: [Failure, ...Failure[]], points: Point[]): Suggestion {
  const [{ prefix, error }] = failures;
  const [instead] = byFrequency(failures.flatMap((failure) => failure.instead ?? []));
  return suggestionOf(
    {
      name: slug('stop', prefix),
      type: 'guard',
      title: `Stop ${prefix}, which fails with “${error}”`,
      points: instead ? [...points, { points: 1, reason: `${instead} worked instead`, bonus: true }] : points,
      recipe: { kind: 'guard', avoid: prefix, error, instead },
    },
    failures,
    ({ command }) => command,
  );
}

function pointsFor(failures: [Failure, ...Failure[]]): Point[] {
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
      addTo(alike, [poolOf(episode), failure.prefix, failure.named || errorPattern(failure.error)].join('\n'), failure);
    }
    await pace();
  }

  const found: Suggestion[] = [];
  for (const failures of alike.values()) {
    if (countSessions(failures) < 2) continue;
    // `npm run lint` may be missing from two projects and fine in a third: then each is judged alone.
    const isUniversal = !hasWorked(failures[0]?.prefix ?? '', failures[0]?.at ?? '');
    for (const [first, ...rest] of groupBy(failures, ({ project }) => (isUniversal ? '' : project.key)).values()) {
      if (!first || countSessions([first, ...rest]) < 2 || hasWorked(first.prefix, first.at, first.project.key))
        continue;
      found.push(guardAgainst([first, ...rest], pointsFor([first, ...rest])));
    }
    await pace();
  }
  return found;
}
