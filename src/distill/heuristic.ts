import type { Turn } from '../capture/turn';

/** This much from the assistant alone is worth a look. */
const DISCUSSION_BYTES = 200;

/** The filter that needs no model call. It looks at who spoke, not at their words, because a skipped source is not read again. */
export function isRoutine(turns: Turn[]): boolean {
  let assistantBytes = 0;
  for (const { speaker, text, call } of turns) {
    // Bytes measure content more evenly than characters: a Korean or Chinese one says about three times as much.
    if (speaker === 'assistant') assistantBytes += Buffer.byteLength(text);
    else if (speaker === 'tool' ? call?.failed || call?.stopped : text.trim()) return false;
  }
  return assistantBytes < DISCUSSION_BYTES;
}
