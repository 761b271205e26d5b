import type { Turn } from '../capture/turn';
import { REASONING, RULE, TROUBLE } from './cues';

/** So much talk is worth a look whatever its words, which also covers languages that have no cues here. */
const DISCUSSION_BYTES = 600;

function isPromising({ speaker, text, call }: Turn): boolean {
  if (call) return call.failed;
  if (speaker === 'document' || speaker === 'page') return text.trim() !== '';
  return (speaker === 'user' && RULE.test(text)) || TROUBLE.test(text) || REASONING.test(text);
}

/** The free gate. It turns away only what is plainly routine, because what it skips is never read again. */
export function isRoutine(turns: Turn[]): boolean {
  if (turns.some(isPromising)) return false;
  // Bytes measure content more evenly than characters: a Korean or Chinese one says about three times as much.
  const talk = turns.reduce((bytes, { text, call }) => bytes + (call ? 0 : Buffer.byteLength(text)), 0);
  return talk < DISCUSSION_BYTES;
}
