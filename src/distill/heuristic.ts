import type { Turn } from '../capture/turn';
import { hasCue } from './cues';

/** So much talk is worth a look whatever its words, which also covers languages that have no cues here. */
const DISCUSSION_BYTES = 600;

function isPromising({ speaker, text, call }: Turn): boolean {
  if (speaker === 'tool') return call?.failed ?? false;
  if (speaker === 'document' || speaker === 'page') return text.trim() !== '';
  return hasCue(text);
}

/** The free gate. It turns away only what is plainly routine, because what it skips is never read again. */
export function isRoutine(turns: Turn[]): boolean {
  if (turns.some(isPromising)) return false;
  // Bytes measure content more evenly than characters: a Korean or Chinese one says about three times as much.
  const talk = turns.reduce(
    (bytes, { speaker, text }) => bytes + (speaker === 'tool' ? 0 : Buffer.byteLength(text)),
    0,
  );
  return talk < DISCUSSION_BYTES;
}
