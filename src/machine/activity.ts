import { localDay } from '../text/dates';
import { appendLine, namesIn, readJsonLines } from './files';
import { statePath, type Machine } from './machine';

/** The moment at which a lesson was put in front of Claude. */
export type Moment = 'start' | 'prompt' | 'failure' | 'file' | 'guard';

export interface Activity {
  at: string;
  /** `repeat` is a trap that was hit again although its lesson had been delivered. */
  event: 'recalled' | 'stopped' | 'repeat';
  moment: Moment;
  session: string;
  /** The key of the session's project. */
  project: string;
  lessons: { id: string; title: string; path: string }[];
}

/** Counts are kept here and not in the notes, which a recall must never rewrite. */
export function logActivity(machine: Machine, activity: Omit<Activity, 'at'>): void {
  const now = new Date();
  const file = statePath(machine, 'activity', `${localDay(now)}.jsonl`);
  appendLine(file, JSON.stringify({ at: now.toISOString(), ...activity }));
}

/** Oldest first, from the local day `since` on. */
export const readActivity = (machine: Machine, since = ''): Activity[] =>
  namesIn(statePath(machine, 'activity'))
    .filter((name) => name >= since)
    .sort()
    .flatMap((name) => readJsonLines<Activity>(statePath(machine, 'activity', name)));
