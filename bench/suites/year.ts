// What a user waits for after a year of heavy use, and in a very long session.
import fs from 'node:fs';
import { captureTranscript } from '../../src/capture/capture';
import { isDistilling } from '../../src/distill/runner/lock';
import { startServer } from '../../test/support/mcp-client';
import { openSandbox } from '../../test/support/sandbox';
import { setTimeout as sleep } from 'node:timers/promises';
import { beside, median, nodeStart, timed } from '../measure';
import { workSession, writePastYear } from '../past-year';

const ROUNDS = 25;
const PAST = { sessions: 5000, notes: 1000 };
/** Longer than a detached runner takes to start and take its lock. */
const RUNNER_START_MS = 1000;

async function* afterAYear(box) {
  async function runnerEnded() {
    await sleep(RUNNER_START_MS);
    while (isDistilling(box.machine())) await sleep(50);
  }
  const run = (args) => async () => {
    const { code, stderr } = await box.cli(args);
    if (code !== 0) throw new Error(stderr);
  };
  await writePastYear(box, PAST);
  box.api.answer = () => '{"lessons":[],"met_again":[]}';

  const times = { ms: [], baselineMs: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const fields = workSession(box, PAST.sessions + round).hookFields(box);
    times.baselineMs.push(await timed(nodeStart(box)));
    times.ms.push((await box.hook('SessionEnd', fields)).ms);
    await runnerEnded();
  }
  yield { name: 'Hook: end', ms: median(times.ms), baselineMs: median(times.baselineMs) };

  await box.cli(['history', 'index']);
  for (const args of [['status'], ['distill', '--background'], ['distill'], ['history', 'build', 'cache']])
    yield { name: `\`casebook ${args.join(' ')}\``, ...(await beside(nodeStart(box), run(args), ROUNDS)) };

  const server = await startServer(box);
  times.ms = [];
  for (let round = 0; round < ROUNDS; round++) {
    times.ms.push(await timed(() => server.call('remember', { text: `Lesson number ${round}` })));
    // The refresh that follows the answer.
    await sleep(1000);
  }
  await server.close();
  yield { name: 'MCP: remember', ms: median(times.ms), baselineMs: median(times.baselineMs) };
}

async function* inLongSession(box) {
  const session = workSession(box, 0);
  const capture = (file) => captureTranscript(box.vaultFolder(), file, { arrival: 'live' });
  for (const megabytes of [2, 100]) {
    while (session.lines.length < 22 * megabytes) session.bash('cat build.log', 'One line of the log.\n'.repeat(4500));
    const file = session.user('Go on.').assistant('Done.').write(box);
    await capture(file);
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      session.user(`Run check ${round}.`).assistant('Done.');
      fs.appendFileSync(
        file,
        session.lines
          .slice(-2)
          .map((line) => `${JSON.stringify(line)}\n`)
          .join(''),
      );
      times.push(await timed(() => capture(file)));
    }
    const size = Math.round(fs.statSync(file).size / 1e6);
    yield { name: `Capturing one more exchange of a ${size} MB transcript`, ms: median(times) };
  }
}

export default async function* year() {
  for (const measure of [afterAYear, inLongSession]) {
    const box = await openSandbox({ config: { triage: false } });
    try {
      yield* measure(box);
    } finally {
      box.close();
    }
  }
}
