import { contentHash } from '../../text/hash';
import type { ShellCall } from '../events';
import { identityOf } from '../index/format';
import type { IndexedLesson } from '../note-index';
import { count, type Session } from '../session/deliver';
import { EVENT_BUDGET, frame, type Injection } from '../session/injection';
import { noteInSession, recallSession } from '../session/session-log';
import { avoidMatcher } from './match';

const VERDICT =
  'Casebook stopped this command, because it has failed before. If the lesson does not apply, run the very same command again and it will go through.\n';

export function guardsAgainst({ command, shell }: ShellCall, candidates: IndexedLesson[]): IndexedLesson[] {
  const wouldRun = avoidMatcher(command, shell);
  return candidates.filter(({ avoid }) => avoid.some(wouldRun));
}

/** The reason for stopping a call. Each call is stopped once at most, so a wrong guard costs one step. */
export function stop(session: Session, call: ShellCall, candidates: IndexedLesson[]): Injection | undefined {
  const guards = guardsAgainst(call, candidates);
  if (guards.length === 0) return undefined;
  const { machine } = session.vaultFolder;
  // Only a hash is kept, since a command may hold a secret.
  const hash = contentHash(call.command.trim());
  if (recallSession(machine, session).stopped.has(hash)) return undefined;

  const { text, lessons } = frame(guards, EVENT_BUDGET - VERDICT.length);
  noteInSession(machine, session, { event: 'stopped', call: hash });
  noteInSession(machine, session, { event: 'delivered', moment: 'guard', ids: lessons.map(identityOf) });
  count(session, 'stopped', 'guard', lessons);
  return { text: VERDICT + text, lessons };
}
