import fs from 'node:fs';
import { ifPresent, namesIn, readJson, writeJson } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';
import { fingerprint } from './fingerprint';
import { mayCapture } from './privacy/consent';
import { isMemoryToolFolder } from './privacy/memory-run';
import { closeSpan, readMark, sessionMarkFile, sizeOf, withholdSpan } from './privacy/session-marks';

export interface Session {
  sessionId: string;
  transcript: string;
  cwd: string;
}

/** A transcript that may hold something not captured yet. */
export interface Pending extends Session {
  markedAt: string;
  /** Of the transcript, when it was marked. */
  size: number;
  /** The session has ended or was compacted, so there is no reason to wait for quiet. */
  due?: boolean;
  /** It is still open, and may have got past a trap. */
  check?: boolean;
  /** Of the reply that the transcript will end with once it has caught up. */
  replyMark?: string;
}

const REPLY_END_CHARACTERS = 32;

export const replyMark = (reply: string): string => fingerprint(reply.trim().slice(-REPLY_END_CHARACTERS));

/**
 * Notes that a transcript has grown, at a cost that does not depend on it. If the session may not be captured at this
 * moment, the result is false, and what it has said since its last mark is withheld for good.
 */
export function markPending(
  machine: Machine,
  session: Session & Pick<Pending, 'due' | 'check'> & { reply?: string },
): boolean {
  const { sessionId, transcript, cwd, due, check, reply } = session;
  if (isMemoryToolFolder(machine, cwd)) return false;
  if (!mayCapture(machine, session)) {
    withholdSpan(machine, sessionId, transcript, true);
    return false;
  }
  const pending: Pending = {
    sessionId,
    transcript,
    cwd,
    due,
    check: check || undefined,
    size: sizeOf(transcript),
    markedAt: new Date().toISOString(),
    replyMark: reply ? replyMark(reply) : undefined,
  };
  const mark = readMark(machine, sessionId);
  if (mark) closeSpan(machine, mark, pending.size);
  writeJson(sessionMarkFile(machine, 'pending', sessionId), pending);
  return true;
}

function readPendingFile(file: string): Pending | undefined {
  const pending = readJson<Pending>(file);
  return typeof pending?.transcript === 'string' && typeof pending.sessionId === 'string' ? pending : undefined;
}

export const readPending = (machine: Machine, sessionId: string): Pending | undefined =>
  readPendingFile(sessionMarkFile(machine, 'pending', sessionId));

export const listPending = (machine: Machine): Pending[] =>
  namesIn(statePath(machine, 'pending'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readPendingFile(statePath(machine, 'pending', name)) ?? []);

export const changedAt = ({ transcript, markedAt }: Pending): number =>
  ifPresent(() => fs.statSync(transcript).mtimeMs) ?? Date.parse(markedAt);

/** A time far ahead counts as quiet too: the clock has been set back. */
export const isQuiet = ({ config }: Machine, pending: Pending): boolean =>
  !(Math.abs(Date.now() - changedAt(pending)) < config.quietMinutes * 60_000);

/** What `captureQuiet` would take now. */
export const duePending = (machine: Machine): Pending[] =>
  listPending(machine).filter((pending) => pending.due || isQuiet(machine, pending));

/** After a cut. A session that may go on stays pending, and so does one that was marked again meanwhile. */
export function settlePending(machine: Machine, pending: Pending, { finished }: { finished: boolean }): void {
  if (readPending(machine, pending.sessionId)?.markedAt !== pending.markedAt) return;
  const file = sessionMarkFile(machine, 'pending', pending.sessionId);
  if (finished) fs.rmSync(file, { force: true });
  else writeJson(file, { ...pending, due: undefined, check: undefined });
}

/** After a look at an open session. A mark that was made meanwhile keeps what it asks for. */
export function settleCheck(machine: Machine, { sessionId, markedAt }: Pending, due: boolean): void {
  const now = readPending(machine, sessionId);
  if (!now || (now.markedAt !== markedAt && !due)) return;
  writeJson(sessionMarkFile(machine, 'pending', sessionId), { ...now, due: due || undefined, check: undefined });
}
