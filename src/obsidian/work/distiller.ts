import { captureQuiet } from '../../capture/capture';
import { backfill } from '../../distill/backfill';
import { runQueue, type RunOptions, type RunReport } from '../../distill/runner/run';
import { syncVault, type SyncReport } from '../../sync/sync';
import { isSyncDueAfter } from '../../sync/synced-stamp';
import type { WritableVaultFolder } from '../../vault/writer';
import { t } from '../strings';
import type { Connection } from './connection';
import type { Jobs } from './jobs';
import type { Overview } from './overview';
import type { Typing } from './typing';

/** Without this, the next round would undo the user's "Stop" within a minute. */
const REST_MS = 60 * 60_000;

type Run = (vaultFolder: WritableVaultFolder, options: RunOptions) => Promise<RunReport>;

/** Runs the queue as a job, with Obsidian's key and network. Runs may overlap: the core's lock orders them. */
export class Distiller {
  private restUntil = 0;

  constructor(
    private readonly connection: Connection,
    private readonly jobs: Jobs,
    private readonly typing: Typing,
    private readonly overview: Overview,
  ) {}

  /** What needs no go-ahead, and only as far as today's cap allows. */
  async whatIsDue(): Promise<void> {
    if (performance.now() < this.restUntil) await captureQuiet(this.connection.vaultFolder());
    else await this.run(t.jobs.distil, runQueue, { isAsked: false });
  }

  /** As `whatIsDue`, at the user's word. */
  now(): Promise<RunReport | undefined> {
    return this.run(t.jobs.distil, runQueue);
  }

  /** These sources go to the extractor whatever the heuristic and triage would say. */
  only(paths: string[]): Promise<RunReport | undefined> {
    return this.run(t.jobs.distil, (vaultFolder, options) =>
      runQueue(vaultFolder, { ...options, only: paths, force: true }),
    );
  }

  pastSessions(projects: string[], budget: number): Promise<RunReport | undefined> {
    return this.run(t.jobs.backfill, (vaultFolder, options) => backfill(vaultFolder, { ...options, projects, budget }));
  }

  async sync(): Promise<SyncReport | undefined> {
    const noteStore = await this.connection.noteStore();
    const options = { noteStore, leave: this.typing.files };
    return this.jobs.run(t.jobs.sync, ({ signal }) => syncVault(noteStore.vaultFolder, { ...options, signal }));
  }

  private async run(label: string, run: Run, { isAsked = true } = {}): Promise<RunReport | undefined> {
    const noteStore = await this.connection.noteStore();
    const options = { ...this.connection.credentials(), noteStore, leave: () => this.typing.files };
    if (isAsked) this.restUntil = 0;
    const shownFrom = isAsked ? 0 : 1;
    const report = await this.jobs.run(label, (control) => run(noteStore.vaultFolder, { ...options, ...control }), {
      shownFrom,
    });
    if (report?.stopped?.reason === 'cancelled') this.restUntil = performance.now() + REST_MS;
    // A run is due every minute, so this also pushes what the user has changed by hand.
    if (report && isSyncDueAfter(noteStore.vaultFolder, report, isAsked)) {
      void this.overview.after('sync', () => this.sync());
    }
    if (isAsked) await this.overview.refresh();
    return report;
  }
}
