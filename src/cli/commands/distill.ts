import { Option } from 'commander';
import { explainReason } from '../../distill/reasons';
import { runQueue, type RunReport } from '../../distill/runner/run';
import { openMachine } from '../../machine/machine';
import { dollars } from '../../models/prices';
import { isSyncDueAfter } from '../../sync/synced-stamp';
import { messageOf } from '../../text/errors';
import { counted } from '../../text/shorten';
import { openVaultFolder } from '../../vault/folder';
import { nodeWriter, type WritableVaultFolder } from '../../vault/writer';
import { parseBudget } from '../budget';
import { print, printJson, warn, type Define } from '../command';
import { withProgress } from '../progress';

const REMARKS: Record<string, string> = { review: ' (waits for review)', unconfirmed: ' (unconfirmed)' };

interface Flags {
  budget?: number;
  force?: boolean;
  dryRun?: boolean;
  json?: boolean;
  background?: boolean;
}

function printPlan({ planned }: RunReport): void {
  for (const { path, estimate } of planned) print(`${path}: about ${dollars(estimate)}`);
  const total = planned.reduce((sum, { estimate }) => sum + estimate, 0);
  print(`Would read ${counted(planned.length, 'source')} for about ${dollars(total)}, less what the gates turn away.`);
}

function printOutcomes({ outcomes, failures, waiting, spent }: RunReport): void {
  for (const { path, skipped, lessons, dropped } of outcomes) {
    print(
      `${path}: ${skipped && lessons.length === 0 ? `skipped. ${explainReason(skipped)}` : counted(lessons.length, 'lesson')}`,
    );
    for (const { title, status } of lessons) print(`  ${title}${REMARKS[status] ?? ''}`);
    for (const reason of dropped) print(`  A candidate was dropped: ${explainReason(reason)}.`);
  }
  for (const { path, message } of failures) warn(`Error: ${path} stays queued. ${message}`);
  print(`Finished ${counted(outcomes.length, 'source')} for ${dollars(spent)}; ${waiting} waiting.`);
}

function printNotices({ unreadable, unsettled, secrets, stopped, failures }: RunReport): void {
  for (const { path, reason } of unreadable) warn(`${path}: ${reason}`);
  for (const path of unsettled) warn(`${path} is still being written, and is left for the next run.`);
  for (const path of secrets) warn(`${path} holds a secret. It is never sent or copied, but it is still in that file.`);
  if (stopped && stopped.message !== failures.at(-1)?.message) warn(stopped.message);
}

/** A sync that fails has recorded why, and takes nothing away from the lessons that were learned. */
async function syncAfter(vaultFolder: WritableVaultFolder, quiet: boolean): Promise<void> {
  const { syncVault } = await import('../../sync/sync');
  await withProgress('Syncing', ({ signal }) => syncVault(vaultFolder, { signal })).catch((error: unknown) => {
    if (!quiet) warn(messageOf(error));
  });
}

async function distill({ background = false, json, ...options }: Flags): Promise<void> {
  // A missing vault is left for the run to find, which records it for `status` and `doctor`.
  const place = openVaultFolder(openMachine());
  const vaultFolder = { ...place, writer: nodeWriter(place) };
  const report = await withProgress('Distilling', (progress) =>
    runQueue(vaultFolder, { ...options, explicit: !background, ...progress }),
  );
  if (report.failures.length > 0) process.exitCode = 1;
  if (json) printJson(report);
  else if (!background) {
    (options.dryRun ? printPlan : printOutcomes)(report);
    printNotices(report);
  }
  if (!options.dryRun && isSyncDueAfter(vaultFolder, report, !background)) await syncAfter(vaultFolder, background);
}

export const define: Define = (command) => {
  command
    .option('--budget <usd>', "replace today's cap", parseBudget)
    .option('--force', 'skip the heuristic and triage, but never send a source twice')
    .option('--dry-run', 'list what would be read and its cost, and do nothing')
    .option('--json', 'print the report as JSON')
    .addOption(new Option('--background', 'as the hook runs it: only what is due, and in silence').hideHelp())
    .action(distill);
};
