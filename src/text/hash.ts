import { createHash } from 'node:crypto';

/** The hash of the parts as one text, without a copy of all of it in memory. */
export function hashOfParts(parts: Iterable<string | Uint8Array>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex').slice(0, 16);
}

/** 64 bits of SHA-256: short enough for a record, and a vault never holds enough sources for a collision. */
export const contentHash = (content: string | Uint8Array): string => hashOfParts([content]);
