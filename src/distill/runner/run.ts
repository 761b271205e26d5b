import { captureQuiet } from '../../capture/capture';
import { scanRaw } from '../../ingest/scan';
import { isDisabled } from '../../machine/machine';
import { clearProblem, reportProblem } from '../../machine/problems';
import { openBudget } from '../../models/budget';
import { whyNoCall } from '../../models/client-env';
import { isMissingSecret, type ModelError } from '../../models/failure';
import { chooseKey, pinFirstKey } from '../../models/payer';
import { assertPresent } from '../../vault/folder';
import { checkRecords } from '../../vault/missing-records';
import type { WritableVaultFolder } from '../../vault/writer';
import { stopFor } from '../queue/halt';
import { readSourceRecords } from '../queue/history';
import { estimateFor, isWaiting, planQueue, type Queued } from '../queue/plan';
import { writeSetAside } from '../queue/set-aside';
import { asOnlyRunner, rerunRequest } from './lock';
import { checkOpenSessions } from './open-sessions';
import { runScopeOf, type RunOptions, type RunReport, type RunScope } from './options';
import { Runner } from './pass';
import { reportBacklog } from './bookkeeping';

export type { RunOptions, RunReport };

const DISABLED = { reason: 'disabled', message: 'CASEBOOK_DISABLE=1 is set, so nothing was distilled.' };

/** What is queued, with nothing written in the vault. */
async function look(vaultFolder: WritableVaultFolder, scope: RunScope, report: RunReport): Promise<Queued[]> {
  const { sources, unreadable, waiting, secrets } = await scanRaw(vaultFolder, { explicit: scope.isAsked });
  const queue = planQueue(vaultFolder, sources, await readSourceRecords(vaultFolder), scope.isForced);
  Object.assign(report, { waiting: queue.filter(isWaiting).length, unreadable, unsettled: waiting, secrets });
  return queue;
}

/** A runner with no key does not take the lock, because that could block Obsidian, which has the key. */
async function leaveForKeyHolder(
  vaultFolder: WritableVaultFolder,
  scope: RunScope,
  report: RunReport,
  obstacle: ModelError,
): Promise<void> {
  rerunRequest(vaultFolder.machine).raise();
  const queue = await look(vaultFolder, scope, report);
  reportBacklog(vaultFolder, queue);
  if (queue.some(scope.takes)) report.stopped = stopFor(obstacle);
}

async function work(
  vaultFolder: WritableVaultFolder,
  options: RunOptions,
  scope: RunScope,
  report: RunReport,
): Promise<void> {
  const { machine } = vaultFolder;
  const { budget = machine.config.dailyBudget, backfillBudget, signal } = options;
  assertPresent(vaultFolder);
  await checkOpenSessions(vaultFolder);
  await captureQuiet(vaultFolder);
  const incomplete = checkRecords(vaultFolder);
  if (incomplete) return void (report.stopped = { reason: 'missing-records', message: incomplete });

  const key = chooseKey(machine, { apiKey: options.apiKey, explicit: scope.isAsked });
  const obstacle = scope.isAsked ? undefined : whyNoCall(machine, key);
  if (obstacle && isMissingSecret(obstacle.code)) return leaveForKeyHolder(vaultFolder, scope, report, obstacle);

  if (options.explicit) writeSetAside(machine, 'stopped', []);
  const budgets = {
    daily: openBudget(budget),
    backfill: backfillBudget === undefined ? undefined : openBudget(backfillBudget, true),
  };
  const runner = new Runner(vaultFolder, { options, scope, key, budgets, report });
  const wait = scope.isAsked || options.now === true;
  report.busy = !(await asOnlyRunner(machine, { wait, signal }, () => runner.drain()));
  // Remembers the size of what this run has recorded.
  checkRecords(vaultFolder);
  report.spent = budgets.daily.charged + (budgets.backfill?.charged ?? 0);
  if (report.stopped?.reason !== 'bad-key') pinFirstKey(machine, key);
}

/**
 * Cuts transcripts that have gone quiet, distils what is due, and refreshes the digests and the index. A source that
 * fails is in the report; only what stops the whole run, such as a missing vault, is thrown.
 */
export async function runQueue(vaultFolder: WritableVaultFolder, options: RunOptions = {}): Promise<RunReport> {
  const { machine } = vaultFolder;
  const scope = runScopeOf(options);
  const report: RunReport = {
    busy: false,
    outcomes: [],
    failures: [],
    waiting: 0,
    spent: 0,
    planned: [],
    unreadable: [],
    unsettled: [],
    secrets: [],
  };
  if (isDisabled(machine.env)) return { ...report, stopped: DISABLED };
  if (options.dryRun) {
    report.planned = (await look(vaultFolder, scope, report)).filter(scope.takes).map((queued) => ({
      path: queued.entry.path,
      title: queued.entry.title,
      estimate: estimateFor(machine.config, [queued]),
    }));
    return report;
  }

  try {
    await work(vaultFolder, options, scope, report);
  } catch (error) {
    const { reason, message } = stopFor(error);
    reportProblem(machine, 'runner', `Distilling stopped: ${message}`, reason);
    throw error;
  }
  if (!report.busy) clearProblem(machine, 'runner');
  return report;
}
