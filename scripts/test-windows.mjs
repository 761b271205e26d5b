// Runs tests with Windows Node under Wine. Arguments go to vitest in place of the list below.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { installPrograms, prepareWine, runWindowsNode } from './wine.mjs';

/** By folder under `test/`. Add a file once it passes here: its tests may need what Wine lacks. */
const TESTS = {
  machine: ['windows', 'lock', 'files', 'npm-shim'],
  hook: ['capture-events', 'recall-events', 'event-refresher', 'open-session', 'server'],
  vault: ['file-name', 'frontmatter', 'records'],
  recall: ['note-index', 'update-index', 'guard/guard', 'guard/match', 'session/delivery'],
  cli: ['lookup', 'commands/distill', 'commands/project', 'commands/remember', 'commands/review'],
  setup: ['connect', 'doctor'],
  capture: ['capture'],
  distill: ['runner/run'],
};
const FILES = Object.entries(TESTS).flatMap(([folder, names]) => names.map((name) => `test/${folder}/${name}.test.ts`));
const TIMEOUT_MS = 30 * 60_000;
const IF_POSSIBLE = '--if-possible';

async function testIn(folder, args) {
  try {
    installPrograms(folder);
  } catch (error) {
    console.warn(`The Windows tests were not run. ${error.message}`);
    return args.includes(IF_POSSIBLE) ? 0 : 1;
  }
  await import('./setup.mjs');
  prepareWine(folder);
  const chosen = args.filter((arg) => arg !== IF_POSSIBLE);
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--maxWorkers=2', ...(chosen.length > 0 ? chosen : FILES)];
  return runWindowsNode(folder, vitest, TIMEOUT_MS);
}

const kept = process.env.CASEBOOK_WINE_DIR;
const folder = kept ? path.resolve(kept) : fs.mkdtempSync(path.join(os.tmpdir(), 'casebook-wine-'));
fs.mkdirSync(folder, { recursive: true });
try {
  process.exitCode = await testIn(folder, process.argv.slice(2));
} finally {
  if (!kept) fs.rmSync(folder, { recursive: true, force: true });
}
