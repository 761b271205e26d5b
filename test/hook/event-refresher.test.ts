import { expect, it } from 'vitest';
import { beforeBash, prompt } from '../support/events';
import { indexed } from '../recall/index-support';

it('a command hook sees a new note, and what was added to one of its hits', async () => {
  const { box } = await indexed();
  const question = prompt('Which port does the kestrel staging database use?');
  box.note('The kestrel staging database', 'It listens on port 5433.');
  expect((await box.hook(...question)).context).toContain('5433');
  box.note('The kestrel staging database', 'It listens on port 6543 now.', { avoid: ['zorp build'] });
  expect((await box.hook(question[0], { ...question[1], session_id: 'later' })).context).toContain('6543');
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
