import { afterEach, expect, it, vi } from 'vitest';
import { isFirst } from '../../../hook/notices';
import { isQueueDue } from '../../../src/distill/queue/due';
import { runQueue } from '../../../src/distill/runner/run';
import { localDay } from '../../../src/text/dates';
import { httpError } from '../../support/scripted-api';
import { eventually } from '../../support/wait';
import { addSlice, answerTraps, queueBox } from '../queue-support';

const MINUTE_MS = 60_000;

afterEach(() => vi.useRealTimers());

it.each([
  ['a source failed', () => 'Not JSON.'],
  ['the queue paused', () => httpError(401, 'authentication_error')],
])('resumes at the first session start once the wait is over after %s', async (_, failure) => {
  const box = await queueBox();
  isFirst(box.machine(), 'day', localDay());
  addSlice(box, 1);
  box.api.answer = failure;
  vi.setSystemTime(Date.now() - 10 * MINUTE_MS);
  await runQueue(box.vaultFolder());
  expect(isQueueDue(box.machine())).toBe(false);

  vi.useRealTimers();
  box.api.answer = answerTraps;
  await box.hook('SessionStart', { source: 'startup' });
  await eventually(() => [box.list('notes').length, isQueueDue(box.machine())]).toEqual([1, false]);
});

it('is due while a runner is at work, in case that one is killed', async () => {
  const box = await queueBox();
  addSlice(box, 1);
  let wasDue;
  box.api.answer = (body) => ((wasDue = isQueueDue(box.machine())), answerTraps(body));
  await runQueue(box.vaultFolder());
  expect([wasDue, isQueueDue(box.machine())]).toEqual([true, false]);
});

it('starts no runner for a queue that waits on the cap', async () => {
  const box = await queueBox({ dailyBudget: 0 });
  addSlice(box, 1);
  expect((await runQueue(box.vaultFolder())).stopped.reason).toBe('cap');
  expect(isQueueDue(box.machine())).toBe(false);
});
