import { logActivity, type Activity, type Moment } from '../../machine/activity';
import type { VaultFolder } from '../../vault/folder';
import { identityOf } from '../index/format';
import type { Refresher } from '../find-lessons';
import type { IndexedLesson } from '../note-index';
import type { Place } from '../place';
import { alreadyStated } from './already-stated';
import { EVENT_BUDGET, frame, type Injection } from './injection';
import { noteInSession, recallSession, type Listener } from './session-log';

/** A context window that lessons can be delivered to, and where it is working. */
export interface RecallTarget extends Listener {
  vaultFolder: VaultFolder;
  place: Place;
  refresher: Refresher;
}

export function count(session: RecallTarget, event: Activity['event'], moment: Moment, lessons: IndexedLesson[]): void {
  if (lessons.length === 0) return;
  const named = lessons.map(({ id, title, path }) => ({ id, title, path }));
  logActivity(session.vaultFolder.machine, {
    event,
    moment,
    session: session.session,
    project: session.place.key,
    lessons: named,
  });
}

/** The lessons that each moment of one event calls for, best first. */
export type Found = Partial<Record<Moment, IndexedLesson[]>>;

const byMoment = (found: Found): [Moment, IndexedLesson[]][] => Object.entries(found) as [Moment, IndexedLesson[]][];

/**
 * Leaves out what this context has been told, also by the built-in memory or the shared file. A failure shows that an
 * earlier mention was not enough, so it gets its fix unless another failure has already brought it.
 */
export function untold(session: RecallTarget, found: Found): Found {
  if (Object.values(found).every(({ length }) => length === 0)) return {};
  const { delivered } = recallSession(session.vaultFolder.machine, session);
  const taken = new Set<string>();
  const isStated =
    !session.subagent && (found.start ?? found.prompt ?? found.file)?.length
      ? alreadyStated(session.vaultFolder.machine, session.place, found.start !== undefined)
      : undefined;
  function isNew(moment: Moment, lesson: IndexedLesson): boolean {
    const identity = identityOf(lesson);
    const isTold = moment === 'failure' ? delivered.get(identity) === 'failure' : delivered.has(identity);
    if (isTold || taken.has(identity) || (moment !== 'failure' && isStated?.(lesson))) return false;
    taken.add(identity);
    return true;
  }
  return Object.fromEntries(
    byMoment(found).map(([moment, lessons]) => [moment, lessons.filter((lesson) => isNew(moment, lesson))]),
  );
}

/** Remembers and counts those of the found lessons that the injection states. */
export function recordDelivery(session: RecallTarget, found: Found, injection: Injection): void {
  for (const [moment, lessons] of byMoment(found)) {
    const stated = lessons.filter((lesson) => injection.lessons.includes(lesson));
    if (stated.length === 0) continue;
    noteInSession(session.vaultFolder.machine, session, { event: 'delivered', moment, ids: stated.map(identityOf) });
    count(session, 'recalled', moment, stated);
  }
}

/** Frames the lessons that this context has not been given yet, and remembers that now it has. */
export function deliver(session: RecallTarget, found: Found): Injection | undefined {
  const fresh = untold(session, found);
  const injection = frame(Object.values(fresh).flat(), EVENT_BUDGET);
  recordDelivery(session, fresh, injection);
  return injection.text ? injection : undefined;
}
