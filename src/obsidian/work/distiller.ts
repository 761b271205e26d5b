import { backfill } from '../../distill/backfill';
import { runQueue, type RunOptions, type RunReport } from '../../distill/runner/run';
import type { Outcome } from '../../distill/runner/source';
import { syncVault, type SyncReport } from '../../sync/sync';
import { isSyncDueAfter } from '../../sync/synced-stamp';
import type { WritableVaultFolder } from '../../vault/writer';
import { t } from '../strings';
import type { Connection } from './connection';
import type { Jobs } from './jobs';
import type { Overview } from './overview';
import type { Typing } from './typing';

type Run = (vaultFolder: WritableVaultFolder, options: RunOptions) => Promise<RunReport>;

/** Runs the queue as a job, with Obsidian's key and network. Runs may overlap: the core's lock orders them. */
export class Distiller {
  /** What the last background run distilled. */
  private inBackground: Outcome[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly jobs: Jobs,
    private readonly typing: Typing,
    private readonly overview: Overview,
  ) {}

  /** What needs no go-ahead, and only as far as today's cap allows. */
  async whatIsDue(): Promise<void> {
    const report = await this.run(t.jobs.distil, runQueue, { isAsked: false });
    if (report?.outcomes.length) this.inBackground = report.outcomes;
  }

  /** As `whatIsDue`, at the user's word. A background run may get there first, and then its work is reported too. */
  async now(): Promise<RunReport | undefined> {
    this.inBackground = [];
    const report = await this.run(t.jobs.distil, (vaultFolder, options) =>
      runQueue(vaultFolder, { ...options, now: true }),
    );
    return report && { ...report, outcomes: [...this.inBackground, ...report.outcomes] };
  }

  /** These sources go to the extractor whatever the heuristic and triage would say. */
  only(paths: string[]): Promise<RunReport | undefined> {
    return this.run(t.jobs.distil, (vaultFolder, options) =>
      runQueue(vaultFolder, { ...options, only: paths, force: true }),
    );
  }

  pastSessions(projects: string[], budget: number): Promise<RunReport | undefined> {
    return this.run(t.jobs.backfill, (vaultFolder, options) => {
      const report = backfill(vaultFolder, { ...options, projects, budget });
      // The sidebar still calls it unfinished.
      void this.overview.refresh();
      return report;
    });
  }

  async sync(): Promise<SyncReport | undefined> {
    const noteStore = await this.connection.noteStore();
    const options = { noteStore, leave: this.typing.files };
    return this.jobs.run(t.jobs.sync, ({ signal }) => syncVault(noteStore.vaultFolder, { ...options, signal }));
  }

  private async run(label: string, run: Run, { isAsked = true } = {}): Promise<RunReport | undefined> {
    const noteStore = await this.connection.noteStore();
    const options = { ...this.connection.credentials(), noteStore, leave: () => this.typing.files };
    const shownFrom = isAsked ? 0 : 1;
    const report = await this.jobs.run(label, (control) => run(noteStore.vaultFolder, { ...options, ...control }), {
      shownFrom,
    });
    // A session that ended during the last call was left to this run, which has not taken it.
    if (report?.stopped?.reason === 'cancelled') void this.overview.after('runner', () => this.whatIsDue());
    // A run is due every minute, so this also pushes what the user has changed by hand.
    if (report && isSyncDueAfter(noteStore.vaultFolder, report, isAsked)) {
      void this.overview.after('sync', () => this.sync());
    }
    if (isAsked) await this.overview.refresh();
    return report;
  }
}
