import { slicesToRecheck } from '../../capture/withdrawn';
import { pruneHistory } from '../../history/search/index-files';
import { mayPass } from '../../ingest/raw/read-when-quiet';
import { scanRaw, type Scan, type SourceEntry } from '../../ingest/scan';
import { pacer } from '../../machine/pace';
import { openModel } from '../../models/open-model';
import { expireSlices } from '../../notes/expire';
import { openNoteStore, type NoteStore } from '../../notes/note-store';
import { noticeKnownFolders } from '../../notes/project/folders';
import { refresh } from '../../refresh/refresh';
import { isRefreshed } from '../../refresh/stamp';
import { localDay } from '../../text/dates';
import { assertPresent } from '../../vault/folder';
import type { WritableVaultFolder } from '../../vault/writer';
import { takeDroppedMemories } from '../import-memories';
import { chooseIfNone, takerOfDropped } from '../queue/devices';
import { setQueueDue } from '../queue/due';
import { liftHalt } from '../queue/halt';
import { readSourceRecords, type SourceRecords, type Past } from '../queue/history';
import { isLive, isWaiting, planQueue, type Queued } from '../queue/plan';
import { dropSnapshot, queueStamps, readSnapshot, snapshotOf, writeSnapshot } from '../queue/snapshot';
import { earlierSources } from '../recurring/earlier';
import { FailurePolicy } from './failure-policy';
import { pruneJournals } from './journal';
import { rerunRequest, type Flag } from './lock';
import type { RunSetting } from './options';
import { unlessStillOverBudget } from './over-budget';
import { finishSource, type SourceContext } from './source';
import { countDuplicates, uncountedDuplicates } from './duplicate-sessions';
import { recheckWithdrawn } from './withdrawn';
import { recordHolds, recordMoves, recordStop, reportBacklog, scheduleNextRun, sweepDrafts } from './bookkeeping';

const MAX_LOOKS = 2;

/** The queue as a run leaves it. */
interface Left {
  waiting: Queued[];
  history: SourceRecords;
}

/** A slice that a gate turned away may be saved while the run is still going. */
const attemptKey = ({ hash, arrival }: SourceEntry): string => `${hash} ${arrival === 'saved'}`;

/** Each request that was too long, or whose reply was, halves the size of the parts of the next attempt. */
const partShare = ({ failures }: Past): number =>
  0.5 ** Math.min(failures.filter(({ code }) => code === 'too-long' || code === 'cut-off').length, 2);

/** One run's work under the lock. It tries each source at most once, and adds what happens to the report. */
export class Runner {
  private readonly tried = new Set<string>();
  private readonly failurePolicy: FailurePolicy;
  private readonly rerun: Flag;
  private noteStore: NoteStore | undefined;

  constructor(
    private readonly vaultFolder: WritableVaultFolder,
    private readonly setting: RunSetting,
  ) {
    this.noteStore = setting.options.noteStore;
    this.failurePolicy = new FailurePolicy(vaultFolder.machine, setting);
    this.rerun = rerunRequest(vaultFolder.machine);
  }

  async drain(): Promise<void> {
    const { vaultFolder } = this;
    const { options, scope, report } = this.setting;
    this.failurePolicy.heedPause();
    chooseIfNone(vaultFolder);

    this.rerun.lower();
    const snapshot = options.force || options.only ? undefined : await readSnapshot(vaultFolder);
    const idle = snapshot?.idleOn === localDay() ? snapshot : undefined;
    if (idle) Object.assign(report, { unreadable: idle.unreadable, secrets: idle.secrets });
    const left = idle ? undefined : await this.workUntilIdle();
    const waiting = left?.waiting ?? [];

    const rewound = slicesToRecheck(vaultFolder.machine);
    if (rewound.length > 0) await recheckWithdrawn(await this.openNoteStore(), rewound);

    report.waiting = waiting.filter(isWaiting).length;
    if (report.waiting === 0) liftHalt(vaultFolder.machine);
    reportBacklog(vaultFolder, waiting);
    await sweepDrafts(vaultFolder);
    await this.refresh(
      (scope.isAsked && !idle) || rewound.length > 0 || report.outcomes.some(({ lessons }) => lessons.length > 0),
    );
    if (left) scheduleNextRun(vaultFolder, waiting, left.history);
    else setQueueDue(vaultFolder.machine, Infinity);
  }

  /** Work changes the stamp, so it takes a second look to take a snapshot. */
  private async workUntilIdle(): Promise<Left> {
    const { vaultFolder } = this;
    dropSnapshot(vaultFolder);
    let stamps = await queueStamps(vaultFolder);
    for (let looks = 1; ; looks++) {
      const { scan, ...left } = await this.workOnce();
      const isSettled = scan.waiting.length === 0 && !scan.unreadable.some(({ code }) => mayPass(code));
      if (!isSettled || this.setting.options.signal?.aborted) return left;
      const before = stamps.full;
      stamps = await queueStamps(vaultFolder);
      if (stamps.full === before) {
        const idleOn = this.takesDropped && !left.waiting.some(isWaiting) ? localDay() : undefined;
        writeSnapshot(vaultFolder, { ...snapshotOf(vaultFolder, scan, left.history), idleOn }, stamps);
      }
      if (stamps.full === before || looks === MAX_LOOKS) return left;
    }
  }

  /** Looks at `raw/` afresh whenever another runner asks for it, so that a live slice overtakes a long backfill. */
  private async workOnce(): Promise<Left & { scan: Scan }> {
    const { vaultFolder } = this;
    let scan: Scan;
    let history: SourceRecords;
    do {
      this.rerun.lower();
      scan = await this.scan();
      history = await readSourceRecords(vaultFolder);
      recordMoves(scan.sources, history);
      recordHolds(planQueue(vaultFolder, scan.sources, history), history);
    } while (!(await this.workThrough(scan.sources, history)));

    const duplicates = uncountedDuplicates(vaultFolder.machine, scan.sources, history);
    if (duplicates.length > 0) await countDuplicates(await this.openNoteStore(), duplicates, history);

    const waiting = planQueue(vaultFolder, scan.sources, history);
    pruneJournals(vaultFolder.machine, new Set(waiting.map(({ entry }) => entry.hash)));
    if (vaultFolder.machine.config.expireSlicesDays > 0) {
      const finished = scan.sources.filter(({ hash }) => history.of(hash).finished);
      await expireSlices(await this.openNoteStore(), finished);
      await pruneHistory(vaultFolder);
    }
    return { scan, waiting, history };
  }

  private get takesDropped(): boolean {
    const { vaultFolder } = this;
    return Boolean(this.setting.options.explicit) || takerOfDropped(vaultFolder) === vaultFolder.machine.config.device;
  }

  private readonly openNoteStore = async (): Promise<NoteStore> => {
    if (!this.noteStore) return (this.noteStore = await openNoteStore(this.vaultFolder));
    await this.noteStore.reload();
    return this.noteStore;
  };

  private async scan(): Promise<Scan> {
    const { vaultFolder } = this;
    const { options, scope, report } = this.setting;
    const complete = this.takesDropped;
    const scan = await scanRaw(vaultFolder, { explicit: scope.isAsked || options.now, complete });
    Object.assign(report, { unreadable: scan.unreadable, unsettled: scan.waiting, secrets: scan.secrets });
    if (complete && scan.memories.length > 0) {
      await takeDroppedMemories(await this.openNoteStore(), scan);
    }
    return scan;
  }

  /** False when it broke off because another runner asked for a rerun. */
  private async workThrough(sources: SourceEntry[], history: SourceRecords): Promise<boolean> {
    const { options, scope } = this.setting;
    const taken = planQueue(this.vaultFolder, sources, history, scope.isForced).filter(
      (queued) => scope.takes(queued) && !this.tried.has(attemptKey(queued.entry)),
    );
    const todo = taken.map(({ entry }) => entry);
    const total = this.tried.size + todo.length;
    const pace = pacer();
    const earlier = earlierSources(this.vaultFolder, sources, history);
    if (todo.some((entry) => this.failurePolicy.allows(entry))) await this.prepare();
    for (const [at, entry] of todo.entries()) {
      if (!this.failurePolicy.allows(entry)) continue;
      if (at === 0) options.onProgress?.(this.tried.size, total);
      await this.attempt(entry, history, earlier);
      options.onProgress?.(this.tried.size, total);
      // The next session should not have to wait for a bulk arrival to end.
      const next = todo[at + 1];
      if (next && isLive(entry) && !isLive(next)) await this.refresh(false);
      if (this.rerun.isRaised() && !options.signal?.aborted) return false;
      await pace();
    }
    // Whoever stops a backfill means the past sessions, and not the live ones that it takes on its way.
    if (options.signal?.aborted && !options.abandon?.aborted && options.backfillBudget === undefined) {
      recordStop(this.vaultFolder, taken, history);
    }
    return true;
  }

  private async prepare(): Promise<void> {
    // Should this process be killed, the next session starts another.
    setQueueDue(this.vaultFolder.machine, Date.now());
    await noticeKnownFolders(this.vaultFolder);
    this.noteStore?.reloadProjects();
  }

  private async attempt(entry: SourceEntry, history: SourceRecords, earlier: SourceContext['earlier']): Promise<void> {
    const { vaultFolder, failurePolicy } = this;
    const { options, scope, key, report } = this.setting;
    const { fetch, signal, abandon } = options;
    const budget = failurePolicy.budgetFor(entry);
    const model = openModel(vaultFolder.machine, {
      key,
      fetch,
      signal,
      abandon,
      budget,
      source: entry.hash,
    });
    model.maxInputCharacters *= partShare(history.of(entry.hash));
    let notes: Promise<NoteStore> | undefined;
    const context = {
      vaultFolder,
      noteStore: () => (notes ??= this.openNoteStore()),
      history,
      earlier,
      model,
      force: scope.isForced(entry),
    };
    assertPresent(vaultFolder);
    this.tried.add(attemptKey(entry));
    try {
      const outcome = await unlessStillOverBudget(vaultFolder.machine, { ...entry, force: context.force }, budget, () =>
        finishSource(entry, context),
      );
      report.outcomes.push(outcome);
      if (!outcome.skipped) failurePolicy.answered();
    } catch (error) {
      failurePolicy.failed(entry, history, error);
    }
  }

  private async refresh(thorough: boolean): Promise<void> {
    if (!thorough && (await isRefreshed(this.vaultFolder))) return;
    this.noteStore ??= await openNoteStore(this.vaultFolder);
    await refresh(this.noteStore, { thorough, leave: this.setting.options.leave?.() });
  }
}
