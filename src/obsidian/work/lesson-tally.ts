import { pacer } from '../../machine/pace';
import type { Lesson } from '../../notes/lesson';

const NEWEST = 5;

/** Worked out beforehand, so that drawing the sidebar costs the same in a vault of any size. */
export interface LessonTally {
  /** Active lessons, the newest first. */
  newest: Lesson[];
  /** Active lessons, by each spelling of their project. */
  byProject: Map<string | undefined, number>;
  /** All lessons, by the day on which they were created. */
  byDay: Map<Lesson['created'], number>;
}

const newestFirst = (a: Lesson, b: Lesson): number =>
  a.created === b.created ? (b.seenAt ?? 0) - (a.seenAt ?? 0) : a.created < b.created ? 1 : -1;

export function addTo<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

export async function tallyLessons(lessons: Lesson[]): Promise<LessonTally> {
  const pace = pacer();
  const tally: LessonTally = { newest: [], byProject: new Map(), byDay: new Map() };
  for (const lesson of lessons) {
    const pause = pace();
    if (pause) await pause;
    addTo(tally.byDay, lesson.created);
    if (lesson.status !== 'active') continue;
    addTo(tally.byProject, lesson.project);
    const last = tally.newest[NEWEST - 1];
    if (!last || newestFirst(lesson, last) < 0) {
      tally.newest = [...tally.newest, lesson].sort(newestFirst).slice(0, NEWEST);
    }
  }
  return tally;
}
