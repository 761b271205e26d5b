const WIDTH = 30;

export interface Progress {
  /** Aborted by Ctrl+C, so that the work can stop at a clean point. */
  signal: AbortSignal;
  onProgress: (done: number, total: number) => void;
}

/** Runs `work` under a progress bar, which is drawn only on a terminal. */
export async function withProgress<T>(label: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  const cancel = new AbortController();
  const abort = (): void => cancel.abort(new Error('Stopped. Run the same command again to go on.'));
  const draw = (line: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${line}`));
  const onProgress = (done: number, total: number): void =>
    draw(`${label} [${'#'.repeat(Math.round((WIDTH * done) / total)).padEnd(WIDTH, '-')}] ${done}/${total}`);

  process.once('SIGINT', abort).once('SIGTERM', abort);
  try {
    return await work({ signal: cancel.signal, onProgress });
  } finally {
    process.off('SIGINT', abort).off('SIGTERM', abort);
    draw('');
    if (cancel.signal.aborted) process.exitCode = 1;
  }
}
