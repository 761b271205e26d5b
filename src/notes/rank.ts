import { DAY_MS } from '../text/dates';
import type { Lesson } from './lesson';

type Rankable = Pick<Lesson, 'id' | 'kind' | 'seen' | 'seenAt' | 'pinned' | 'needsCheck'>;

/** What it is worth, in recency, to have been met twice as often, or to be a correction from the user. */
const BONUS_MS = 30 * DAY_MS;

/**
 * Best first: pinned lessons, then the rest by recurrence and recency, then those that need a check. It depends on the
 * notes alone, never on the clock or a file's time, so that every machine gives the same order on any day.
 */
export function rankLessons<T extends Rankable>(lessons: readonly T[]): T[] {
  // A note without a date stays close behind the newest, and so neither sinks with time nor crowds out what is new.
  const undated = lessons.reduce((newest, { seenAt }) => Math.max(newest, seenAt ?? 0), 0) - BONUS_MS;
  return lessons
    .map((lesson) => ({
      lesson,
      tier: Number(lesson.needsCheck) - 2 * Number(lesson.pinned),
      score: (lesson.seenAt ?? undated) + BONUS_MS * (Math.log2(lesson.seen) + Number(lesson.kind === 'feedback')),
    }))
    .sort((a, b) => a.tier - b.tier || b.score - a.score || (a.lesson.id < b.lesson.id ? -1 : 1))
    .map(({ lesson }) => lesson);
}
