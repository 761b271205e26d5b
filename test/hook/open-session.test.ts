import { expect, test, vi } from 'vitest';
import { ServedSession } from '../../hook/server/session';
import { listPending } from '../../src/capture/pending';
import { startRunner } from '../../src/setup/start-command';
import { transcript } from '../capture/transcript-builder';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';

vi.mock('../../src/setup/start-command');

test('the server has a long turn checked after a tool call, although no Stop has come', async () => {
  const box = await scratch();
  const fields = transcript({ cwd: box.project }).user('Go on for an hour.').hookFields(box);
  const session = new ServedSession(box.env, 'claude-code', 0);
  await session.answer({ ...fields, hook_event_name: 'PostToolBatch', tool_calls: '[]' });
  await eventually(() => vi.mocked(startRunner).mock.calls).toHaveLength(1);
  expect(listPending(box.machine())).toMatchObject([{ check: true }]);
});
