import { pacer } from '../../machine/pace';
import type { Lesson } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';

const NEWEST = 3;

/** Worked out beforehand, so that drawing the sidebar costs the same in a vault of any size. */
export interface LessonTally {
  /** Served lessons, the newest first. */
  newest: Lesson[];
  /** Served lessons, by each spelling of their project. */
  byProject: Map<string | undefined, number>;
  /** All lessons, by the day on which they were created. */
  byDay: Map<Lesson['created'], number>;
}

export const newestFirst = (a: Lesson, b: Lesson): number =>
  a.created === b.created ? (b.seenAt ?? 0) - (a.seenAt ?? 0) : a.created < b.created ? 1 : -1;

/** Keeps the `limit` newest of the lessons that it is given in `newest`, which is much cheaper than sorting them all. */
export function keepNewest(newest: Lesson[], lesson: Lesson, limit: number): void {
  const last = newest[limit - 1];
  if (last && newestFirst(lesson, last) >= 0) return;
  newest.splice(newest.findLastIndex((kept) => newestFirst(kept, lesson) <= 0) + 1, 0, lesson);
  newest.splice(limit);
}

export function countUp<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

export async function tallyLessons({ lessons, served }: NoteStore): Promise<LessonTally> {
  const pace = pacer();
  const tally: LessonTally = { newest: [], byProject: new Map(), byDay: new Map() };
  for (const { created } of lessons) countUp(tally.byDay, created);
  for (const lesson of served) {
    const pause = pace();
    if (pause) await pause;
    countUp(tally.byProject, lesson.project);
    keepNewest(tally.newest, lesson, NEWEST);
  }
  return tally;
}
