// Asks the runner to look at a session that is still open. The runner decides whether there is a trap in it.
import { markPending, readPending, type Session } from '../src/capture/pending';
import { sizeOf } from '../src/capture/privacy/session-marks';
import { fileLines } from '../src/capture/transcript/file-lines';
import type { Machine } from '../src/machine/machine';

const TAIL_BYTES = 1024 * 1024;
const FAILED_CALL = '"is_error":true';

/** A search of the last turn's bytes, so that most turns start no process. The server's timer covers what it misses. */
export function hasFailedSinceMark(machine: Machine, { sessionId, transcript }: Session): boolean {
  const size = sizeOf(transcript);
  const from = Math.max(readPending(machine, sessionId)?.size ?? 0, size - TAIL_BYTES);
  if (from < size) for (const { bytes } of fileLines(transcript, from)) if (bytes.includes(FAILED_CALL)) return true;
  return false;
}

/** With `check`, a runner also looks at what is not captured yet. */
export async function markSession(machine: Machine, session: Parameters<typeof markPending>[1]): Promise<void> {
  if (markPending(machine, session) && session.check) (await import('../src/setup/start-command')).startRunner(machine);
}
