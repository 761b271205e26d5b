import { expect, it } from 'vitest';
import { RefreshScheduler } from '../../src/refresh/scheduler';
import { eventually } from '../support/wait';

const index = { isStale: () => false };

it('refreshes once for the changes that come within the delay', async () => {
  let runs = 0;
  const scheduler = new RefreshScheduler(async () => void runs++, 10);
  for (let change = 0; change < 5; change++) scheduler.markDirty();
  expect(scheduler.isBehind(index)).toBe(true);
  await eventually(() => scheduler.isBehind(index)).toBe(false);
  expect(runs).toBe(1);
});

it('is still behind after a change that came during a refresh', async () => {
  let runs = 0;
  const scheduler = new RefreshScheduler(async () => void (runs++ === 0 && scheduler.markDirty()), 60_000);
  await scheduler.flush();
  expect(scheduler.isBehind(index)).toBe(true);
  await scheduler.flush();
  expect([scheduler.isBehind(index), scheduler.isBehind({ isStale: () => true })]).toEqual([false, true]);
});
