/** Waits without yielding. */
export function block(ms: number): void {
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  } catch {
    // Obsidian's UI thread may not sleep.
    for (const end = performance.now() + ms; performance.now() < end;);
  }
}
