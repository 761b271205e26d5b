const WIDTH = 30;

export interface Progress {
  /** Aborted by Ctrl+C, so that the work can stop at a clean point. */
  signal: AbortSignal;
  /** Aborted by a second Ctrl+C, or when the system ends the process. */
  abandon: AbortSignal;
  onProgress: (done: number, total: number) => void;
}

/** Runs `work` under a progress bar, which is drawn only on a terminal. */
export async function withProgress<T>(label: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  const cancel = new AbortController();
  const abort = (): void => cancel.abort(new Error('Stopped. Run the same command again to go on.'));
  const giveUp = new AbortController();
  const terminate = (): void => {
    giveUp.abort();
    abort();
  };
  const draw = (line: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${line}`));
  const onProgress = (done: number, total: number): void =>
    draw(`${label} [${'#'.repeat(Math.round((WIDTH * done) / total)).padEnd(WIDTH, '-')}] ${done}/${total}`);

  const interrupt = (): void => {
    draw('Finishing the step under way. Press Ctrl+C again to break it off.');
    process.once('SIGINT', terminate);
    abort();
  };

  process.once('SIGINT', interrupt).once('SIGTERM', terminate);
  try {
    return await work({ signal: cancel.signal, abandon: giveUp.signal, onProgress });
  } finally {
    process.off('SIGINT', interrupt).off('SIGINT', terminate).off('SIGTERM', terminate);
    draw('');
    if (cancel.signal.aborted) process.exitCode = 1;
  }
}
