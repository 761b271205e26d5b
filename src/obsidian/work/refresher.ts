import type { NoteStore } from '../../notes/note-store';
import { refresh } from '../../refresh/refresh';
import { RefreshScheduler } from '../../refresh/scheduler';
import { t } from '../strings';
import type { Connection } from './connection';
import type { JobControl, Jobs } from './jobs';
import type { Overview } from './overview';
import type { Typing } from './typing';

/** Lets the events of one save or rename arrive together. */
const DELAY_MS = 100;
/** Fewer notes are indexed before a progress bar could be read. */
const LONG_INDEXING = 500;

/** Refreshes as a job, and shows the result or the failure in the views. */
export class VaultRefresher extends RefreshScheduler {
  constructor(
    private readonly connection: Connection,
    jobs: Jobs,
    typing: Typing,
    overview: Overview,
  ) {
    const work = async (control: JobControl): Promise<void> =>
      refresh(await connection.noteStore(), { ...control, leave: typing.files });
    super(() => overview.after('refresh', () => jobs.run(t.jobs.index, work, { shownFrom: LONG_INDEXING })), DELAY_MS);
  }

  /** Runs a change of notes or projects. Its result comes at once, and the digests and the index follow. */
  async change<T>(work: (noteStore: NoteStore) => Promise<T>): Promise<T> {
    const result = await work(await this.connection.noteStore());
    void this.flush();
    return result;
  }
}
