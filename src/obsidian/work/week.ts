import type { Activity } from '../../machine/activity';
import { pacer } from '../../machine/pace';
import type { Lesson } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';
import { DAY_MS } from '../../text/dates';

/** A trap that has not been met for this long has stopped coming back. */
const RETURNING_DAYS = 30;

/** What happened with one lesson, and how often. */
export interface Use {
  lesson: Lesson;
  count: number;
  last: Activity;
}

/** What the memory did in the last seven days. */
export interface Week {
  /** In no order. */
  learned: Lesson[];
  /** The latest first, like `recalled`. */
  stopped: Use[];
  /** For a reason, and not merely because a session began. */
  recalled: Use[];
  /** How many sessions began with lessons. */
  starts: number;
  /** The worst first. `hits` counts the times this week that it was hit despite its lesson. */
  returning: { lesson: Lesson; hits: number }[];
}

/** A lesson whose note has been deleted since is left out, because there is nothing to open. */
function usesIn(noteStore: NoteStore, entries: Activity[]): Use[] {
  const uses = new Map<string, Use>();
  for (const last of entries.toReversed()) {
    for (const { id, path } of last.lessons) {
      const lesson = noteStore.byId(id) ?? noteStore.at(path);
      if (!lesson) continue;
      const use = uses.get(lesson.id) ?? { lesson, count: 0, last };
      uses.set(lesson.id, { ...use, count: use.count + 1 });
    }
  }
  return [...uses.values()];
}

export async function readWeek(noteStore: NoteStore, activity: Activity[], firstDay: string): Promise<Week> {
  const since = new Date(`${firstDay}T00:00`).toISOString();
  const entries = activity.filter(({ at }) => at >= since);
  const uses = (wanted: Activity['event']): Use[] =>
    usesIn(
      noteStore,
      entries.filter(({ event, moment }) => event === wanted && moment !== 'start'),
    );
  const hitsById = new Map(uses('repeat').map(({ lesson, count }) => [lesson.id, count]));
  const metSince = Date.now() - RETURNING_DAYS * DAY_MS;

  const pace = pacer();
  const learned: Week['learned'] = [];
  const returning: Week['returning'] = [];
  for (const lesson of noteStore.served) {
    const pause = pace();
    if (pause) await pause;
    const { id, created, kind, seen, seenAt = 0 } = lesson;
    const hits = hitsById.get(id) ?? 0;
    if (created >= firstDay) learned.push(lesson);
    if (hits > 0 || (kind === 'gotcha' && seen > 1 && seenAt >= metSince)) returning.push({ lesson, hits });
  }
  return {
    learned,
    stopped: uses('stopped'),
    recalled: uses('recalled'),
    starts: new Set(entries.flatMap(({ moment, session }) => (moment === 'start' ? session : []))).size,
    returning: returning.sort((a, b) => b.hits - a.hits || b.lesson.seen - a.lesson.seen),
  };
}
