import { expect, it } from 'vitest';
import { transcript } from '../capture/transcript-builder';
import { numbers, queueBox, trap, trapsIn } from '../distill/queue-support';
import { useObsidian } from '../obsidian/harness/fixture';
import { WITH_KEY } from '../obsidian/harness/launch';
import { eventually } from '../support/wait';

const open = useObsidian();

it('learns each of twenty sessions once when they all end while the plugin is running', async () => {
  const box = await queueBox({ dailyBudget: 10 });
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('sidebar');
  await obsidian.sees('Last capture');

  const end = (number) => {
    const { command, error, cause, fix } = trap(number);
    const session = transcript({ cwd: box.project })
      .user('Fix the build.')
      .bash(command, error, true)
      .assistant(cause)
      .bash(fix)
      .assistant('Fixed.');
    return box.hook('SessionEnd', session.hookFields(box));
  };
  const hooks = await Promise.all(numbers(20).map(end));
  await eventually(() => box.list('notes').length).toBeGreaterThanOrEqual(20);
  await box.cli(['distill']);

  expect(hooks.map(({ code }) => code)).toEqual(Array(20).fill(0));
  expect([box.list('raw').length, box.list('notes').length]).toEqual([20, 20]);
  expect(box.api.requests.flatMap(({ body }) => trapsIn(body)).sort((a, b) => a - b)).toEqual(numbers(20));
});
