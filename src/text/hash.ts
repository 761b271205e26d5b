import { createHash } from 'node:crypto';

/** 64 bits of SHA-256: short enough for a record, and a vault never holds enough sources for a collision. */
export const contentHash = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 16);
