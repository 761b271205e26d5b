import { expect, onTestFinished, test, vi } from 'vitest';
import { ServedSession } from '../../hook/server/session';
import { listPending } from '../../src/capture/pending';
import { startRunner } from '../../src/setup/start-command';
import { transcript } from '../capture/transcript-builder';
import { scratch } from '../support/scratch';

vi.mock('../../src/setup/start-command');

test('the server has a long turn checked two minutes after a tool call, once for all its calls', async () => {
  const box = await scratch();
  const fields = transcript({ cwd: box.project }).user('Go on for an hour.').hookFields(box);
  const session = new ServedSession(box.env);
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  for (let calls = 0; calls < 3; calls++)
    await session.answer({ ...fields, hook_event_name: 'PostToolBatch', tool_calls: '[]' });
  expect(listPending(box.machine())).toEqual([]);

  await vi.advanceTimersByTimeAsync(2 * 60_000);
  await vi.dynamicImportSettled();
  expect(listPending(box.machine())).toMatchObject([{ check: true }]);
  expect(startRunner).toHaveBeenCalledOnce();
});
