import { runQueue } from '../../src/distill/runner/run';
import { importPaths } from '../../src/ingest/import';

/** What `casebook import` and then `casebook distill` do with one transcript. Anything left undone is thrown. */
export async function learn(book, transcript, budget = Infinity) {
  await importPaths(book, [transcript]);
  const report = await runQueue(book, { explicit: true, budget });
  const problem = report.stopped ?? report.failures[0];
  if (problem) throw new Error(`${transcript}: ${problem.message}`);
  return report;
}
