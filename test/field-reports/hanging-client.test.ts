import { expect, it } from 'vitest';
import { isDistilling } from '../../src/distill/runner/lock';
import { configure } from '../../src/machine/machine';
import { trapSession } from '../capture/transcript-builder';
import { hangingClient, isAlive } from '../models/support';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';

it.skipIf(process.platform === 'win32')(
  'runs one extractor at a time and leaves none, after 100 sessions with a client that hangs',
  async () => {
    const box = await scratch();
    const { claudePath, pids } = hangingClient(box);
    configure(box.machine(), { backend: 'cli', claudePath, timeoutSeconds: 2, triage: false, dailyBudget: 100 });

    let mostClients = 0;
    for (let number = 0; number < 100; number++) {
      const session = trapSession({ cwd: box.project }).user(`That was build ${number}.`);
      await box.hook('SessionEnd', session.hookFields(box));
      // Each client is listed with one child of its own.
      mostClients = Math.max(mostClients, pids().filter((pid, at) => at % 2 === 0 && isAlive(pid)).length);
    }

    expect(mostClients).toBe(1);
    await eventually(() => box.list('raw').length).toBe(100);
    await eventually(() => isDistilling(box.machine()) || pids().some(isAlive)).toBe(false);
  },
  300_000,
);
