import { runQueue } from '../../src/distill/runner/run';
import { importPaths } from '../../src/ingest/import';

/** What `casebook import` and then `casebook distill` do with one transcript. Anything left undone is thrown. */
export async function learn(vaultFolder, transcript, budget = Infinity, project = undefined) {
  await importPaths(vaultFolder, [transcript], { project });
  const report = await runQueue(vaultFolder, { explicit: true, budget });
  const problem = report.stopped ?? report.failures[0];
  if (problem) throw new Error(`${transcript}: ${problem.message}`);
  return report;
}
