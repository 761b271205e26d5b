import { expect, test } from 'vitest';
import { optOutSession } from '../../src/capture/privacy/consent';
import { repository } from '../capture/slices';
import { transcript } from '../capture/transcript-builder';
import { startServer } from '../support/mcp-client';
import { scratch } from '../support/scratch';

/** The client dies in its first turn, so no hook follows the start. */
async function afterCrash(folderOf = (box) => box.project) {
  const box = await scratch({ config: { dailyBudget: 0 } });
  const cwd = folderOf(box);
  const crashed = transcript({ cwd });
  await box.hook('SessionStart', { ...crashed.hookFields(box), source: 'startup' }, { cwd });
  crashed.user('Port the parser').assistant('Only the lexer is left.').write(box);
  const start = async () => (await box.hook('SessionStart', { session_id: 'next', source: 'startup' })).context;
  return { box, crashed, start };
}

test('a session that has just crashed is announced, and can be continued', async () => {
  const { box, start } = await afterCrash();
  expect(await start()).toContain("This project's last session was on");
  const server = await startServer(box, { session: 'next' });
  expect((await server.call('history')).text).toMatch(/Asked: Port the parser[^]*Only the lexer is left/);
  await server.close();
});

test('a session that is at work is not cut by a search', async () => {
  const { box, crashed, start } = await afterCrash();
  await start();
  crashed.assistant('Still here.').write(box);
  await box.cli(['history', '--session=next']);
  expect(box.list('raw')).toEqual([]);
});

test('a session that was turned off is not announced', async () => {
  const { box, crashed, start } = await afterCrash();
  optOutSession(box.machine(), crashed.sessionId);
  expect(await start()).toBe('');
});

test('nor is one in another repository below this folder', async () => {
  const { start } = await afterCrash((box) => repository(box, 'project/inner', 'https://example.com/a/inner'));
  expect(await start()).toBe('');
});
