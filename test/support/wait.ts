import { expect } from 'vitest';

/** `expect.poll`, with patience for work that a detached process does on a busy machine. */
export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 100 });
