// Asks the runner to look at a session that is still open. The runner decides whether there is a trap in it.
import { markPending, readPending, type Session } from '../src/capture/pending';
import { sizeOf } from '../src/capture/privacy/session-marks';
import { fileLines } from '../src/capture/transcript/file-lines';
import type { Agent } from '../src/machine/agents';
import type { Machine } from '../src/machine/machine';
import { SESSION_EVENTS } from './agents';

const TAIL_BYTES = 1024 * 1024;

/** A search of the last turn's bytes, so that most turns start no process. The server's timer covers what it misses. */
export function hasFailedSinceMark(machine: Machine, agent: Agent, { sessionId, transcript }: Session): boolean {
  const size = sizeOf(transcript);
  const from = Math.max(readPending(machine, sessionId)?.size ?? 0, size - TAIL_BYTES);
  for (const { bytes } of from < size ? fileLines(transcript, from) : [])
    if (SESSION_EVENTS[agent].mayHoldFailure(bytes)) return true;
  return false;
}

/** With `check`, a runner also looks at what is not captured yet. */
export async function markSession(machine: Machine, session: Parameters<typeof markPending>[1]): Promise<void> {
  if (markPending(machine, session) && session.check) (await import('../src/setup/start-command')).startRunner(machine);
}
