import { expect, it } from 'vitest';
import { catchUp } from '../../hook/catch-up';
import { tryLock } from '../../src/machine/lock';
import { beforeBash, prompt } from '../support/events';
import { indexed } from '../recall/index-support';

it('waits for a process that holds the index for a moment', async () => {
  const { box, vaultFolder, search } = await indexed();
  box.note('Kestrel', 'Text.');
  setTimeout(tryLock(vaultFolder.machine, 'index'), 50);
  await catchUp(vaultFolder);
  expect(search('kestrel')).toEqual(['Kestrel']);
});

it('a command hook sees words and guards that were added to a note in place', async () => {
  const { box } = await indexed([['A note', 'Nothing yet.']]);
  box.note('A note', 'The kestrel staging database listens on port 5433.');
  expect((await box.hook(...prompt('Which port does the kestrel staging database use?'))).context).toContain('5433');
  box.note('A note', 'It hangs.', { avoid: ['zorp build'] });
  expect((await box.hook(...beforeBash('zorp build'))).output.hookSpecificOutput.permissionDecision).toBe('deny');
});

it('a session gets both a note and the duplicate that was rewritten into another lesson', async () => {
  const { box } = await indexed([
    ['The kestrel staging database', 'Port 5433.', { id: 'k1' }],
    ['The osprey billing queue', 'Port 5672.', { id: 'k1' }],
  ]);
  const ask = async (text) => (await box.hook('UserPromptSubmit', { session_id: 'one', prompt: text })).context;
  expect(await ask('Where is the kestrel staging database?')).toContain('5433');
  expect(await ask('Where is the osprey billing queue?')).toContain('5672');
});
