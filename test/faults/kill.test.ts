import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { markPending } from '../../src/capture/pending';
import { runQueue } from '../../src/distill/runner/run';
import { configure } from '../../src/machine/machine';
import { spentToday } from '../../src/models/ledger';
import { transcript } from '../capture/transcript-builder';
import { addSlice, numbers, queueBox, trap } from '../distill/queue-support';
import { hangingClient, isAlive } from '../models/support';
import { CHECKOUT } from '../support/sandbox';
import { eventually } from '../support/wait';

const KILLS = 200;
/** Most of a trial is a process starting, so several go on at once. */
const LANES = 3;
const KILL_AT = fileURLToPath(new URL('kill-at.cjs', import.meta.url));
const onPosix = it.skipIf(process.platform === 'win32');

/** Two sessions, past their last Stop. The second repeats the trap of the first, and meets another. */
function twoSessions(box) {
  return [[1], [1, 2]].map((traps, hour) => {
    const session = transcript({ cwd: box.project, start: Date.UTC(2027, 0, 1, hour) });
    for (const { command, error, cause, fix } of traps.map(trap)) {
      session.user('The build is broken, please fix it.').bash(command, error, true);
      session.assistant(`The cause: ${cause}`).bash(fix, 'built').assistant('Fixed: the build passes now.');
    }
    const fields = session.hookFields(box);
    markPending(box.machine(), { sessionId: session.sessionId, transcript: fields.transcript_path, cwd: box.project });
    return fields;
  });
}

/** Every file of the vault, hidden ones too, except the records, which carry times and may hold a torn line. */
const contentsOf = (box) =>
  Object.fromEntries(box.list('').flatMap((file) => (file.startsWith('records/') ? [] : [[file, box.read(file)]])));

/** Takes one lane's share of the kills, on a machine of its own. */
async function killAndRecover(lane) {
  const box = await queueBox({ quietMinutes: 0, triage: true });
  const [ended] = twoSessions(box);
  const pristine = path.join(box.root, 'pristine');
  fs.cpSync(box.home, pristine, { recursive: true, preserveTimestamps: true });

  /** Runs one program from the start until it is killed, and then lets a runner finish the work. */
  async function trial({ args, stdin }, step, share) {
    fs.rmSync(box.home, { recursive: true });
    fs.cpSync(pristine, box.home, { recursive: true, preserveTimestamps: true });
    box.api.requests.length = 0;
    const env = { KILL_AT: String(step), KILL_AFTER: String(share), CLAUDE_PROJECT_DIR: box.project };
    const { code, stderr } = await box.run(process.execPath, ['--require', KILL_AT, ...args], { stdin, env });
    const report = await runQueue(box.vaultFolder());
    return { code, report, steps: Number(/steps: (\d+)/.exec(stderr)?.[1]), calls: box.api.requests.length };
  }

  const programs = [
    {
      args: [path.join(CHECKOUT, 'dist/hook.cjs')],
      stdin: JSON.stringify({ hook_event_name: 'SessionEnd', ...ended }),
    },
    { args: [path.join(CHECKOUT, 'dist/casebook.cjs'), 'distill', '--background'] },
  ];
  const points = [];
  for (const program of programs) {
    const { steps, calls } = await trial(program, Infinity, 0);
    expect([steps > 0, calls]).toEqual([true, 4]);
    points.push(...numbers(steps).map((step) => ({ program, step })));
  }
  const whole = contentsOf(box);
  expect([box.list('raw').length, box.list('notes').length]).toEqual([2, 2]);

  const shares = fc.sample(fc.integer({ min: 0, max: 100 }), { seed: 9, numRuns: Math.max(KILLS, points.length) });
  for (const [round, share] of shares.entries()) {
    if (round % LANES !== lane) continue;
    const { program, step } = points[round % points.length];
    const where = `${path.basename(program.args[0])}, step ${step}, ${share}% written`;
    const { code, report, calls } = await trial(program, step, share / 100);
    expect(code, where).toBeNull();
    expect(report, where).toMatchObject({ busy: false, failures: [], waiting: 0 });
    expect(contentsOf(box), where).toEqual(whole);
    // Only a reply that had arrived and was not yet on disk is asked for again, and the ledger knows of every call.
    expect(calls, where).toBeLessThanOrEqual(5);
    expect(spentToday(box.machine()), where).toBeGreaterThan(0.0063 + (calls - 4) * 0.00015 - 1e-9);
  }
}

onPosix(
  `ends with the same vault after each of ${KILLS} kills during capture and distilling`,
  { timeout: 900_000 },
  () => Promise.all(numbers(LANES, 0).map(killAndRecover)),
);

onPosix('takes its hung child with it when the runner is killed, and the next runner takes over at once', async () => {
  const box = await queueBox({ backend: 'cli' });
  const { claudePath, pids } = hangingClient(box);
  configure(box.machine(), { claudePath });
  addSlice(box, 1);
  let runner;
  const run = box.cli(['distill', '--background'], { onSpawn: (child) => (runner = child) });
  await eventually(pids).toHaveLength(2);
  runner.kill('SIGKILL');
  await run;
  await expect.poll(() => pids().filter(isAlive), { timeout: 10_000 }).toEqual([]);

  configure(box.machine(), { backend: 'api' });
  expect(await runQueue(box.vaultFolder())).toMatchObject({ busy: false, waiting: 0 });
});
