import type { SourceEntry } from '../../ingest/scan';
import type { Machine } from '../../machine/machine';
import type { Budget } from '../../models/budget';
import { handlingOf, ModelError } from '../../models/failure';
import { dollars } from '../../models/prices';
import { codeOf, isSystemFault } from '../../text/errors';
import { activeHalt, forgetRejectedKey, haltQueue, liftHalt, stopFor, type Stop } from '../queue/halt';
import type { SourceRecords } from '../queue/history';
import type { RunSetting } from './options';

/** This many failures in a row, with no reply between them, are the service's fault and not the sources'. */
const FAILURES_IN_A_ROW = 3;

/** A full disk or a busy lock is not the source's fault. Any other unexpected error counts against it, so it ends up parked. */
function blameFor(error: unknown): 'source' | 'service' | 'queue' {
  if (error instanceof ModelError) return handlingOf(error.code).blame;
  const code = codeOf(error) ?? '';
  return isSystemFault(code) || /^(busy|vault-missing|newer-format)$/.test(code) ? 'service' : 'source';
}

/** Records a run's failures, and decides from them which sources it may still try. */
export class FailurePolicy {
  private readonly spentBudgets = new Set<Budget>();
  private failuresInARow = 0;
  private halted = false;

  constructor(
    private readonly machine: Machine,
    private readonly setting: RunSetting,
  ) {}

  /** Call under the lock: the runner before this one may just have paused the queue. */
  heedPause(): void {
    const { scope, key } = this.setting;
    const pause = scope.isAsked ? undefined : activeHalt(this.machine, key);
    if (pause) this.halt(pause);
  }

  budgetFor({ arrival }: SourceEntry): Budget {
    const { daily, backfill } = this.setting.budgets;
    return (arrival === 'backfill' && backfill) || daily;
  }

  allows(entry: SourceEntry): boolean {
    if (this.setting.options.signal?.aborted) this.halt(stopFor(new ModelError('cancelled')));
    return !this.halted && !this.spentBudgets.has(this.budgetFor(entry));
  }

  /** A model has answered, well or badly, so whatever paused the queue is over. */
  answered(): void {
    this.failuresInARow = 0;
    forgetRejectedKey(this.machine);
    if (!this.spentBudgets.has(this.setting.budgets.daily)) liftHalt(this.machine);
  }

  failed(entry: SourceEntry, history: SourceRecords, error: unknown): void {
    const { report, key } = this.setting;
    const stop = stopFor(error);
    // A file that is being edited is read by the next run as it then is.
    if (stop.reason === 'source-changed') return;
    if (stop.reason === 'cancelled') return this.halt(stop);
    if (stop.reason === 'cap') return this.outOfBudget(this.budgetFor(entry), stop);

    const blame = blameFor(error);
    const failure = { code: stop.reason, message: stop.message };
    report.failures.push({ path: entry.path, title: entry.title, ...failure });
    history.record({ event: 'failed', hash: entry.hash, ...failure, own: blame === 'source' });
    if (blame === 'source' && stop.reason !== 'timeout') {
      if (error instanceof ModelError) this.answered();
      return;
    }
    if (blame !== 'queue' && ++this.failuresInARow < FAILURES_IN_A_ROW) return;
    this.halt(stop);
    haltQueue(this.machine, stop, { key, retryAfterMs: (error as Partial<ModelError>).retryAfterMs });
  }

  private outOfBudget(budget: Budget, stop: Stop): void {
    this.spentBudgets.add(budget);
    const { report } = this.setting;
    if (budget.backfill) {
      report.stopped = {
        ...stop,
        isBackfillBudget: true,
        message: `The budget of ${dollars(budget.limit)} does not cover another call.`,
      };
    } else {
      report.stopped ??= stop;
      haltQueue(this.machine, stop, {});
    }
  }

  private halt(stop: Stop): void {
    this.halted = true;
    this.setting.report.stopped = stop;
  }
}
