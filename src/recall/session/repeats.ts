import { importsDigests } from '../../machine/agents';
import { isInDigest } from '../../notes/digest/listed';
import { identityOf } from '../index/format';
import type { IndexedLesson } from '../note-index';
import { count, type RecallTarget } from './deliver';
import { noteInSession, recallSession } from './session-log';

/** Counts, once a session, each trap that was hit although a hook or a digest had already delivered its lesson. */
export function countRepeats(session: RecallTarget, hit: IndexedLesson[]): void {
  const { vaultFolder } = session;
  const { delivered, repeated } = recallSession(vaultFolder.machine, session);
  const repeats = hit
    .filter(({ id }) => !repeated.has(id) && repeated.add(id))
    .filter(
      (lesson) =>
        delivered.has(identityOf(lesson)) ||
        (importsDigests(vaultFolder.machine, session.place.agent) && isInDigest(vaultFolder, lesson.id)),
    );
  if (repeats.length === 0) return;
  noteInSession(vaultFolder.machine, session, { event: 'repeated', ids: repeats.map(({ id }) => id) });
  count(session, 'repeat', 'failure', repeats);
}
