import { setTimeout as sleep } from 'node:timers/promises';
import { replyMark, type Pending } from '../pending';
import { sizeOf } from '../privacy/session-marks';
import { transcriptLines } from './formats';
import { textOf, type Line } from './lines';

/** The client writes its final reply up to a quarter of a second after Stop. */
const LAG_MS = 600;
const POLL_MS = 25;
const TAIL_BYTES = 512 * 1024;

function lastLines(transcript: string): Iterable<Line> {
  const size = sizeOf(transcript);
  return size > 0 ? transcriptLines(transcript, Math.max(0, size - TAIL_BYTES)) : [];
}

/** What the agent said last. Empty if the transcript is not there. */
export function lastReply(transcript: string): string {
  let reply = '';
  for (const { role, blocks } of lastLines(transcript)) if (role === 'assistant') reply = textOf(blocks);
  return reply;
}

/** With `expected`, that very reply; without, any. */
function endsWithReply(transcript: string, expected: string | undefined): boolean {
  let last: Line | undefined;
  for (const line of lastLines(transcript)) last = line;
  const reply = last?.role === 'assistant' ? textOf(last.blocks) : '';
  return reply !== '' && (expected === undefined || replyMark(reply) === expected);
}

/** Waits, if the session has only just stopped, for the transcript to catch up. False if it may still be behind. */
export async function awaitFinalReply(transcript: string, stop: Pending | undefined): Promise<boolean> {
  while (!endsWithReply(transcript, stop?.replyMark)) {
    if (!stop || !(Math.abs(Date.now() - Date.parse(stop.markedAt)) < LAG_MS)) return false;
    await sleep(POLL_MS);
  }
  return true;
}
