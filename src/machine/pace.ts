import { setImmediate as nextTask } from 'node:timers/promises';

const SLICE_MS = 5;

/** Await the returned function inside a long loop: it lets Obsidian draw, or a server answer, every few milliseconds. */
export function pacer(): () => Promise<void> | undefined {
  let resumed = performance.now();
  return () => {
    if (performance.now() - resumed < SLICE_MS) return undefined;
    return nextTask().then(() => {
      resumed = performance.now();
    });
  };
}
