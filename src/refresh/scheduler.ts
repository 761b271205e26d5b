import { clearTimeout, setTimeout } from 'node:timers';
import { oneAtATime } from '../machine/one-at-a-time';
import type { Refresher } from '../recall/find-lessons';
import type { NoteIndex } from '../recall/note-index';

/** Decides when a host that watches the notes refreshes: soon after a change, or at once when somebody needs the result. */
export class RefreshScheduler implements Refresher {
  private changes = 0;
  private changesRefreshed = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly refresh: () => Promise<void>,
    private readonly delayMs: number,
  ) {}

  /** Changes that come within the delay share one refresh. */
  markDirty(delayMs = this.delayMs): void {
    this.changes++;
    // The refresh records its own failure for status, and the next change tries again.
    this.timer ??= setTimeout(() => void this.flush().catch(() => undefined), delayMs).unref();
  }

  /** A watcher can miss a change, so the index is asked too. */
  isBehind(index: NoteIndex): boolean {
    return this.changesRefreshed < this.changes || index.isStale();
  }

  /** Resolves when every change made before the call has been refreshed. */
  readonly flush = oneAtATime(async () => {
    const { changes } = this;
    this.cancel();
    await this.refresh().finally(() => (this.changesRefreshed = changes));
  });

  /** Drops the refresh that is waiting for its delay. */
  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
