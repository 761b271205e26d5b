/** Waits a few milliseconds without yielding. `Atomics.wait` would be kinder, but Obsidian's UI thread forbids it. */
export function spin(ms: number): void {
  for (const end = performance.now() + ms; performance.now() < end;);
}
