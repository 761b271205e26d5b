import { scanRaw, type SourceEntry } from '../../ingest/scan';
import { pacer } from '../../machine/pace';
import { openModel } from '../../models/open-model';
import { expireSlices } from '../../notes/expire';
import { openLibrary, type Library } from '../../notes/library';
import { noticeKnownFolders } from '../../notes/project/folders';
import { assertPresent } from '../../vault/book';
import type { WritableBook } from '../../vault/writer';
import { takeDroppedMemories } from '../import-memories';
import { isPublished, publish } from '../publish';
import { chooseIfNone, takerOfDropped } from '../queue/devices';
import { setQueueDue } from '../queue/due';
import { liftHalt } from '../queue/halt';
import { readHistory, type History, type Past } from '../queue/history';
import { isLive, planQueue } from '../queue/plan';
import { Shortlist } from '../shortlist';
import { Brakes } from './brakes';
import { pruneJournals } from './journal';
import { flag, type Flag } from './lock';
import type { RunSetting } from './options';
import { finishSource } from './source';
import { countTwins, uncountedTwins } from './twins';
import { recordHolds, recordMoves, reportBacklog, scheduleNextRun, sweepDrafts } from './upkeep';

/** A slice that a gate turned away may be saved while the run is still going. */
const attemptKey = ({ hash, arrival }: SourceEntry): string => `${hash} ${arrival === 'saved'}`;

/** Each request that was too long, or whose reply was, halves the size of the parts of the next attempt. */
const partShare = ({ failures }: Past): number =>
  0.5 ** Math.min(failures.filter(({ code }) => code === 'too-long' || code === 'cut-off').length, 2);

/** One run's work under the lock. It tries each source at most once, and adds what happens to the report. */
export class Runner {
  private readonly tried = new Set<string>();
  private readonly shortlist = new Shortlist();
  private readonly brakes: Brakes;
  private readonly knock: Flag;
  /** Raised from the first change to a note until the digests and the index have followed. */
  private readonly untended: Flag;
  private library: Library | undefined;

  constructor(
    private readonly book: WritableBook,
    private readonly setting: RunSetting,
  ) {
    this.library = setting.options.library;
    this.brakes = new Brakes(book.machine, setting);
    this.knock = flag(book.machine, 'knock');
    this.untended = flag(book.machine, 'untended');
  }

  /** Looks at `raw/` afresh whenever another runner knocks, so that a live slice overtakes a long backfill. */
  async drain(): Promise<void> {
    const { book } = this;
    const { options, scope, report } = this.setting;
    this.brakes.heedPause();
    chooseIfNone(book);

    let sources: SourceEntry[];
    let history: History;
    do {
      this.knock.lower();
      sources = await this.scan();
      history = await readHistory(book);
      recordMoves(sources, history);
      recordHolds(planQueue(book, sources, history), history);
    } while (!(await this.workThrough(sources, history)));

    const twins = uncountedTwins(book.machine, sources, history);
    if (twins.length > 0) {
      this.untended.raise();
      await countTwins(await this.openLibrary(), twins, history);
    }

    const waiting = planQueue(book, sources, history);
    report.waiting = waiting.length;
    if (waiting.length === 0) liftHalt(book.machine);
    reportBacklog(book, waiting);
    pruneJournals(book.machine, new Set(waiting.map(({ entry }) => entry.hash)));
    if (scope.isAsked || this.untended.isRaised() || !(options.library || isPublished(book))) {
      const finished = sources.filter(({ hash }) => history.of(hash).finished);
      await sweepDrafts(book);
      await expireSlices(await this.openLibrary(), finished);
      await this.publish();
    }
    scheduleNextRun(book, waiting, history);
  }

  private readonly openLibrary = async (): Promise<Library> => {
    if (!this.library) return (this.library = await openLibrary(this.book));
    if (!this.library.isRecent) await this.library.refresh();
    return this.library;
  };

  private async scan(): Promise<SourceEntry[]> {
    const { book } = this;
    const { options, scope, report } = this.setting;
    const complete = Boolean(options.explicit) || takerOfDropped(book) === book.machine.config.device;
    const scan = await scanRaw(book, { explicit: scope.isAsked, complete });
    Object.assign(report, { unreadable: scan.unreadable, unsettled: scan.waiting, secrets: scan.secrets });
    if (complete && scan.memories.length > 0) {
      this.untended.raise();
      await takeDroppedMemories(await this.openLibrary(), scan);
    }
    return scan.sources;
  }

  /** False when it broke off because somebody knocked. */
  private async workThrough(sources: SourceEntry[], history: History): Promise<boolean> {
    const { options, scope } = this.setting;
    const todo = planQueue(this.book, sources, history, scope.isForced)
      .filter((queued) => scope.takes(queued) && !this.tried.has(attemptKey(queued.entry)))
      .map(({ entry }) => entry);
    const total = this.tried.size + todo.length;
    const pace = pacer();
    if (todo.some((entry) => this.brakes.allows(entry))) await this.prepare();
    for (const [at, entry] of todo.entries()) {
      if (!this.brakes.allows(entry)) continue;
      if (at === 0) options.onProgress?.(this.tried.size, total);
      await this.attempt(entry, history);
      options.onProgress?.(this.tried.size, total);
      // The next session should not have to wait for a bulk arrival to end.
      const next = todo[at + 1];
      if (next && isLive(entry) && !isLive(next) && this.untended.isRaised()) await this.publish();
      if (this.knock.isRaised()) return false;
      await pace();
    }
    return true;
  }

  private async prepare(): Promise<void> {
    // Should this process be killed, the next session starts another.
    setQueueDue(this.book.machine, Date.now());
    await noticeKnownFolders(this.book);
    this.library?.reloadProjects();
  }

  private async attempt(entry: SourceEntry, history: History): Promise<void> {
    const { book, brakes, shortlist } = this;
    const { options, scope, key, report } = this.setting;
    const { fetch, signal } = options;
    const model = openModel(book.machine, { key, fetch, signal, budget: brakes.budgetFor(entry), source: entry.hash });
    model.maxInputCharacters *= partShare(history.of(entry.hash));
    const context = { book, library: this.openLibrary, history, model, shortlist, force: scope.isForced(entry) };
    assertPresent(book);
    this.tried.add(attemptKey(entry));
    try {
      const outcome = await finishSource(entry, context);
      report.outcomes.push(outcome);
      if (!outcome.skipped) brakes.answered();
    } catch (error) {
      brakes.failed(entry, history, error);
    }
  }

  private async publish(): Promise<void> {
    await publish(await this.openLibrary(), { leave: this.setting.options.leave?.() });
    this.untended.lower();
  }
}
