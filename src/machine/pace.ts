import { setImmediate as nextTask } from 'node:timers/promises';

const SLICE_MS = 5;

/** Shared by all pacers, because steps that are each too short to pause add up. `performance` is slow to load. */
let resumed: number | undefined;

/** Await the returned function inside a long loop: it lets Obsidian draw, or a server answer, every few milliseconds. */
export function pacer(): () => Promise<void> | undefined {
  resumed ??= Date.now();
  return () => {
    if (Math.abs(Date.now() - (resumed ?? 0)) < SLICE_MS) return undefined;
    return nextTask().then(() => {
      resumed = Date.now();
    });
  };
}
