import { Events } from 'obsidian';

export interface Job {
  label: string;
  done: number;
  /** Zero until the amount of work is known. */
  total: number;
  /** It was asked to stop, and is finishing the step under way. */
  isStopping: boolean;
  stop(): void;
}

export interface JobControl {
  /** The user pressed Stop, or the plugin is being unloaded. */
  signal: AbortSignal;
  /** The plugin is being unloaded, so not even a call under way is waited for. */
  abandon: AbortSignal;
  onProgress: (done: number, total: number) => void;
}

/** The long work that is under way. Triggers `change` when a job starts, advances or ends. */
export class Jobs extends Events {
  private readonly running = new Map<Job, { shown: boolean }>();
  private readonly closing = new AbortController();

  get shown(): Job[] {
    return [...this.running].flatMap(([job, { shown }]) => (shown ? job : []));
  }

  /** Undefined if the work was broken off. The job is shown once it has `shownFrom` steps to do. */
  async run<T>(
    label: string,
    work: (control: JobControl) => Promise<T>,
    { shownFrom = 0 } = {},
  ): Promise<T | undefined> {
    if (this.closing.signal.aborted) return undefined;
    const cancel = new AbortController();
    const stop = (): void => {
      job.isStopping = true;
      cancel.abort();
      this.trigger('change');
    };
    const job: Job = { label, done: 0, total: 0, isStopping: false, stop };
    const state = { shown: shownFrom === 0 };
    let drawnAt = 0;
    const onProgress = (done: number, total: number): void => {
      Object.assign(job, { done, total });
      state.shown ||= total >= shownFrom;
      // Ten thousand notes report ten thousand times, and a bar has room for a hundred steps.
      if (!state.shown || (done > drawnAt && done - drawnAt < total / 100)) return;
      drawnAt = done;
      this.trigger('change');
    };
    this.running.set(job, state);
    if (state.shown) this.trigger('change');
    try {
      return await work({ signal: cancel.signal, abandon: this.closing.signal, onProgress });
    } catch (error) {
      if (cancel.signal.aborted) return undefined;
      throw error;
    } finally {
      this.running.delete(job);
      if (state.shown) this.trigger('change');
    }
  }

  stopAll(): void {
    for (const job of this.running.keys()) job.stop();
  }

  close(): void {
    this.closing.abort();
    this.stopAll();
  }
}
