import { logActivity, type Activity, type Moment } from '../../machine/activity';
import type { VaultFolder } from '../../vault/folder';
import { identityOf } from '../index/format';
import type { Refresher } from '../find-lessons';
import type { IndexedLesson } from '../note-index';
import type { Place } from '../place';
import { EVENT_BUDGET, frame, START_BUDGET, type Injection } from './injection';
import { noteInSession, recallSession, type Listener } from './session-log';

/** A context window that lessons can be delivered to, and where it is working. */
export interface Session extends Listener {
  vaultFolder: VaultFolder;
  place: Place;
  refresher: Refresher;
}

export function count(session: Session, event: Activity['event'], moment: Moment, lessons: IndexedLesson[]): void {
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

/** Frames the lessons that this session has not been given yet, and remembers that now it has. */
export function deliver(session: Session, found: Partial<Record<Moment, IndexedLesson[]>>): Injection | undefined {
  const ranked = Object.entries(found).flatMap(([moment, lessons]) => lessons.map((lesson) => ({ moment, lesson })));
  if (ranked.length === 0) return undefined;
  const { machine } = session.vaultFolder;
  const { delivered } = recallSession(machine, session);
  const fresh = ranked.filter(({ lesson }) => !delivered.has(identityOf(lesson)) && delivered.add(identityOf(lesson)));
  if (fresh.length === 0) return undefined;

  const injection = frame(
    fresh.map(({ lesson }) => lesson),
    found.start ? START_BUDGET : EVENT_BUDGET,
  );
  noteInSession(machine, session, { event: 'delivered', ids: injection.lessons.map(identityOf) });
  for (const [moment, lessons] of Object.entries(found)) {
    count(
      session,
      'recalled',
      moment as Moment,
      lessons.filter((lesson) => injection.lessons.includes(lesson)),
    );
  }
  return injection;
}
