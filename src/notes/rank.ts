import { DAY_MS } from '../text/dates';
import type { Lesson } from './lesson';

type Rankable = Pick<Lesson, 'id' | 'kind' | 'seen' | 'seenAt' | 'pinned' | 'needsCheck'>;

/** A lesson that the user gave ranks as if it were this much newer. */
const FEEDBACK_BONUS_MS = 30 * DAY_MS;
/** Of every three places, two go to lessons that have come up more than once, for as long as there are any. */
const RECURRING_PER_OTHER = 2;

/**
 * Best first: pinned lessons, then the rest, then those that need a check. Lessons that recur (the most frequent first)
 * take turns with the others (the newest first), so that neither crowds the other out. A lesson that does its job is not
 * seen again, so one that recurred does not sink with age. The order depends on the notes alone, never on the clock or a
 * file's time, so that every machine gives the same one on any day.
 */
export function rankLessons<T extends Rankable>(lessons: readonly T[]): T[] {
  // A note without a date stays close behind the newest, and so neither sinks with time nor crowds out what is new.
  const undated = lessons.reduce((newest, { seenAt }) => Math.max(newest, seenAt ?? 0), 0) - FEEDBACK_BONUS_MS;
  const timeOf = ({ seenAt, kind }: T): number => (seenAt ?? undated) + (kind === 'feedback' ? FEEDBACK_BONUS_MS : 0);
  const tierOf = ({ needsCheck, pinned }: T): number => Number(needsCheck) - 2 * Number(pinned);
  let [recurring, others] = [0, 0];
  return lessons
    .toSorted((a, b) => tierOf(a) - tierOf(b) || b.seen - a.seen || timeOf(b) - timeOf(a) || (a.id < b.id ? -1 : 1))
    .map((lesson) => ({ lesson, turn: lesson.seen > 1 ? ++recurring : ++others * RECURRING_PER_OTHER }))
    .sort((a, b) => tierOf(a.lesson) - tierOf(b.lesson) || a.turn - b.turn)
    .map(({ lesson }) => lesson);
}
