import { scanRaw, type SourceEntry } from '../ingest/scan';
import { pacer } from '../machine/pace';
import type { Budget } from '../models/budget';
import { handlingOf, ModelError } from '../models/failure';
import { openModel } from '../models/open-model';
import { expireSlices } from '../notes/expire';
import { openLibrary, type Library } from '../notes/library';
import { tend } from '../notes/tend';
import { similarityRanker } from '../recall/similar';
import { updateIndex } from '../recall/update-index';
import { codeOf, messageOf } from '../text/errors';
import { redact } from '../text/redact';
import { assertPresent } from '../vault/book';
import type { WritableBook } from '../vault/writer';
import { takeDroppedMemories } from './import-memories';
import { chooseIfNone, takerOfDropped } from './queue-devices';
import { activeHalt, haltQueue, liftHalt, type Stop } from './queue-halt';
import { readHistory, type History } from './queue-history';
import { isLive, planQueue } from './queue-plan';
import { pruneJournals } from './runner-journal';
import { flag, type Flag } from './runner-lock';
import type { RunOptions, RunReport, Scope } from './runner-options';
import { finishSource } from './runner-source';
import { recordHolds, recordMoves, reportBacklog, sweepDrafts } from './runner-upkeep';

/** This many failures in a row, with no reply between them, are the service's fault and not the sources'. */
const FAILURES_IN_A_ROW = 3;

export interface RunSetting {
  options: RunOptions;
  scope: Scope;
  key: string | undefined;
  budgets: { daily: Budget; backfill?: Budget };
  report: RunReport;
}

/** One run's work under the lock. It tries each source at most once, and adds what happens to the report. */
export class Runner {
  private readonly tried = new Set<string>();
  private readonly spentBudgets = new Set<Budget>();
  private readonly similar = similarityRanker();
  private readonly knock: Flag;
  /** Raised from the first change to a note until the digests and the index have followed. */
  private readonly untended: Flag;
  private library: Library | undefined;
  private failuresInARow = 0;
  private halted = false;

  constructor(
    private readonly book: WritableBook,
    private readonly setting: RunSetting,
  ) {
    this.knock = flag(book.machine, 'knock');
    this.untended = flag(book.machine, 'untended');
  }

  /** Looks at `raw/` afresh whenever another runner knocks, so that a live slice overtakes a long backfill. */
  async drain(): Promise<void> {
    const { book } = this;
    const { options, scope, report } = this.setting;
    const pause = scope.isAsked ? undefined : activeHalt(book.machine);
    if (pause) this.halted = true;
    report.stopped ??= pause;
    chooseIfNone(book);

    let sources: SourceEntry[];
    let history: History;
    do {
      this.knock.lower();
      this.library = undefined;
      sources = await this.scan();
      history = readHistory(book);
      recordMoves(sources, history);
      recordHolds(planQueue(book, sources, history), history);
    } while (!(await this.workThrough(sources, history)));

    const waiting = planQueue(book, sources, history);
    report.waiting = waiting.length;
    if (waiting.length === 0) liftHalt(book.machine);
    reportBacklog(book, waiting);
    pruneJournals(book.machine, new Set(waiting.map(({ entry }) => entry.hash)));
    if (!scope.isAsked && options.library && !this.untended.isRaised()) return;
    const finished = sources.filter(({ hash }) => history.of(hash).finished);
    await sweepDrafts(book);
    await expireSlices(await this.openLibrary(), finished);
    await this.publish();
  }

  private async openLibrary(): Promise<Library> {
    const given = this.setting.options.library;
    if (!this.library) await given?.refresh();
    return (this.library ??= given ?? (await openLibrary(this.book)));
  }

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
      .filter((queued) => scope.takes(queued) && !this.tried.has(queued.entry.hash))
      .map(({ entry }) => entry);
    const total = this.tried.size + todo.length;
    const pace = pacer();
    if (todo.length > 0 && !this.halted) options.onProgress?.(this.tried.size, total);

    for (const [at, entry] of todo.entries()) {
      if (options.signal?.aborted) this.fail(entry, history, new ModelError('cancelled'));
      if (this.halted) break;
      if (this.spentBudgets.has(this.budgetFor(entry))) continue;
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

  private budgetFor({ arrival }: SourceEntry): Budget {
    const { daily, backfill } = this.setting.budgets;
    return (arrival === 'backfill' && backfill) || daily;
  }

  private async attempt(entry: SourceEntry, history: History): Promise<void> {
    const { book, similar } = this;
    const { machine } = book;
    const { options, scope, key, report } = this.setting;
    const { fetch, signal } = options;
    const model = openModel(machine, { key, fetch, signal, budget: this.budgetFor(entry), source: entry.hash });
    const library = await this.openLibrary();
    assertPresent(book);
    this.tried.add(entry.hash);
    try {
      const outcome = await finishSource(entry, {
        book,
        library,
        history,
        model,
        similar,
        force: scope.isForced(entry),
      });
      report.outcomes.push(outcome);
      if (outcome.skipped) return;
      this.failuresInARow = 0;
      if (this.spentBudgets.size === 0) liftHalt(machine);
    } catch (error) {
      // The file is being edited, and the next run reads it as it then is.
      if (codeOf(error) !== 'source-changed') this.fail(entry, history, error);
    }
  }

  private fail(entry: SourceEntry, history: History, error: unknown): void {
    const { report, budgets } = this.setting;
    const stop: Stop = { reason: codeOf(error) ?? 'error', message: redact(messageOf(error)) };
    if (stop.reason === 'cap') {
      const budget = this.budgetFor(entry);
      this.spentBudgets.add(budget);
      if (budget === budgets.daily) haltQueue(this.book.machine, stop);
      report.stopped ??= stop;
      return;
    }
    const blame = blameFor(error);
    if (stop.reason !== 'cancelled') {
      const { hash, path, title } = entry;
      const failure = { code: stop.reason, message: stop.message };
      report.failures.push({ path, title, ...failure });
      history.record({ event: 'failed', hash, ...failure, own: blame === 'source' });
    }
    if (blame === 'source' && stop.reason !== 'timeout') return;
    if (blame !== 'queue' && ++this.failuresInARow < FAILURES_IN_A_ROW) return;
    this.halted = true;
    report.stopped = stop;
    if (stop.reason !== 'cancelled') haltQueue(this.book.machine, stop, (error as Partial<ModelError>).retryAfterMs);
  }

  private async publish(): Promise<void> {
    await tend(await this.openLibrary());
    await updateIndex(this.book);
    this.untended.lower();
  }
}

/** A full disk or a busy lock is not the source's fault; any other surprise is taken to be, so that it gets parked. */
function blameFor(error: unknown): 'source' | 'service' | 'queue' {
  if (error instanceof ModelError) return handlingOf(error.code).blame;
  return /^(E[A-Z]+|busy|vault-missing|newer-format)$/.test(codeOf(error) ?? '') ? 'service' : 'source';
}
