import fs from 'node:fs';
import { localDay } from '../text/dates';
import { appendLine, lineAround, namesIn, parseJson, readJsonLines, writeAtomically } from './files';
import { statePath, type Machine } from './machine';
import { pacer } from './pace';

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

const REPEAT = '"event":"repeat"';

/** Counts are kept here and not in the notes, which a recall must never rewrite. */
export function logActivity(machine: Machine, activity: Omit<Activity, 'at'>): void {
  const now = new Date();
  const file = statePath(machine, 'activity', `${localDay(now)}.jsonl`);
  appendLine(file, JSON.stringify({ at: now.toISOString(), ...activity }));
}

const dayFiles = (machine: Machine, since = ''): string[] =>
  namesIn(statePath(machine, 'activity'))
    .filter((name) => name >= since)
    .sort()
    .map((name) => statePath(machine, 'activity', name));

/** Oldest first, from the local day `since` on. */
export const readActivity = (machine: Machine, since = ''): Activity[] =>
  dayFiles(machine, since).flatMap((file) => readJsonLines<Activity>(file));

/** Repeats are few among many recalls, so no other line is decoded. */
export function* readRepeats(machine: Machine, since: string): Generator<Activity> {
  for (const file of dayFiles(machine, since)) {
    const log = fs.readFileSync(file);
    for (let at = log.indexOf(REPEAT); at >= 0; at = log.indexOf(REPEAT, at + 1)) {
      const repeat = parseJson<Activity>(lineAround(log, at));
      if (repeat) yield repeat;
    }
  }
}

/** Takes lessons out of the log, which holds their titles. */
export async function eraseActivity(machine: Machine, ids: ReadonlySet<string>): Promise<void> {
  const pace = pacer();
  for (const file of dayFiles(machine)) {
    const entries = readJsonLines<Activity>(file);
    if (entries.some(({ lessons }) => lessons.some(({ id }) => ids.has(id)))) {
      const kept = entries.map((entry) => ({ ...entry, lessons: entry.lessons.filter(({ id }) => !ids.has(id)) }));
      writeAtomically(
        file,
        kept.flatMap((entry) => (entry.lessons.length > 0 ? JSON.stringify(entry) : [])).join('\n'),
      );
    }
    await pace();
  }
}

export interface ActivityCounts {
  recalls: number;
  commandsStopped: number;
  repeats: number;
}

/** Over every day on record, a day at a time. */
export async function countActivity(machine: Machine): Promise<ActivityCounts> {
  const pace = pacer();
  const counts = { recalls: 0, commandsStopped: 0, repeats: 0 };
  for (const file of dayFiles(machine)) {
    for (const { event, lessons } of readJsonLines<Activity>(file)) {
      if (event === 'stopped') counts.commandsStopped++;
      else counts[event === 'repeat' ? 'repeats' : 'recalls'] += lessons.length;
    }
    await pace();
  }
  return counts;
}
