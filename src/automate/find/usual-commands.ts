import { FREE_TEXT } from '../../history/steps';
import { addTo, groupBy } from '../../text/tally';
import { isBrowsing, jobOf } from '../command-kinds';
import type { Episode } from '../episodes';
import { countProjects, countSessions } from '../suggestion';

const USUAL_SHARE = 0.4;
const MAX_COMMANDS = 8;
const THE_SAME_EVERYWHERE = /^(git|gh) /;
const ONE_OFF_SCRIPT = /^(python3?|node|ruby|perl|(ba|z)?sh)( -[ce]?)?( …)?$/;

export interface UsualCommand {
  command: string;
  /** Of the episodes, from 0 to 1. */
  share: number;
}

interface Use extends Pick<Episode, 'session' | 'project'> {
  command: string;
  /** Where in its episode the job was first done, from 0 to 1. */
  position: number;
}

/** The commands that worked, in order, without the looking around. */
export const workingCommands = ({ steps = [] }: Pick<Episode, 'steps'>): string[] =>
  steps.flatMap(({ commands = [], error }) => (error ? [] : commands.filter((one) => !isBrowsing(jobOf(one)))));

/** The longest beginning that most uses share, in at least so many projects: `git commit -m …`. */
function usualForm(job: string, uses: Use[], projects: number): string {
  const beginnings = new Map<string, Use[]>();
  for (const use of uses) {
    const words = use.command.split(' ');
    words.forEach((_, at) => addTo(beginnings, words.slice(0, at + 1).join(' '), use));
  }
  const [form = job, sharing = uses] =
    [...beginnings]
      .filter(([, some]) => some.length > uses.length / 2 && countProjects(some) >= projects)
      .filter(([beginning]) => jobOf(beginning) === job)
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  const goesOn = sharing.filter(({ command }) => !command.endsWith(form)).length > sharing.length / 2;
  return goesOn && !form.endsWith(FREE_TEXT) ? `${form} ${FREE_TEXT}` : form;
}

/** What these episodes usually ran, in the usual order, and in at least so many projects. */
export function usualCommands(episodes: Episode[], projects: number): UsualCommand[] {
  const usesByJob = new Map<string, Use[]>();
  let worked = 0;
  for (const { session, project, steps } of episodes) {
    const jobs = [...groupBy(workingCommands({ steps }), jobOf)];
    worked += Number(jobs.length > 0);
    jobs.forEach(([job, [command = job]], at) =>
      addTo(usesByJob, job, { session, project, command, position: (at + 1) / (jobs.length + 1) }),
    );
  }
  const meanPosition = (uses: Use[]): number => uses.reduce((sum, use) => sum + use.position, 0) / uses.length;
  return [...usesByJob]
    .filter(([, uses]) => uses.length >= worked * USUAL_SHARE)
    .filter(([, uses]) => countSessions(uses) >= 2)
    .filter(([job, uses]) => countProjects(uses) >= projects || THE_SAME_EVERYWHERE.test(job))
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_COMMANDS)
    .sort(([, a], [, b]) => meanPosition(a) - meanPosition(b))
    .map(([job, uses]) => ({ command: usualForm(job, uses, projects), share: uses.length / episodes.length }))
    .filter(({ command }) => !ONE_OFF_SCRIPT.test(command));
}
