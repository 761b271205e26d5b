import { setTimeout as sleep } from 'node:timers/promises';
import { sizeOf } from './session-marks';
import { transcriptLines, type Line } from './transcript-lines';

/** The client writes its final reply up to a quarter of a second after Stop. */
const LAG_MS = 600;
const POLL_MS = 25;
const TAIL_BYTES = 512 * 1024;

function endsWithReply(transcript: string): boolean {
  const size = sizeOf(transcript);
  let last: Line | undefined;
  for (const line of size > 0 ? transcriptLines(transcript, Math.max(0, size - TAIL_BYTES)) : []) last = line;
  return last?.role === 'assistant' && last.blocks.at(-1)?.type === 'text';
}

/** Waits, if the session has only just stopped, for the transcript to catch up. False if it may still be behind. */
export async function awaitFinalReply(transcript: string, stoppedAt: string | undefined): Promise<boolean> {
  while (!endsWithReply(transcript)) {
    if (!stoppedAt || !(Math.abs(Date.now() - Date.parse(stoppedAt)) < LAG_MS)) return false;
    await sleep(POLL_MS);
  }
  return true;
}
