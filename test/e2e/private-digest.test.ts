// What is typed into an imported digest with Obsidian closed, as the real Claude Code client reads it.
import path from 'node:path';
import { expect, it } from 'vitest';
import { hasTmux, openTerminal } from '../support/terminal';
import { bash, installed } from './installed';

const TYPED = 'Herons nest in March. <private>The customer is Zebulon.</private>\n\n';
const typeInto = (box, text) => box.write(path.join(box.folder, 'gotchas.md'), text + box.read('gotchas.md'));
const sent = (box) => JSON.stringify(box.api.requests);

it.each([{}, { CASEBOOK_DISABLE: '1' }])(
  'a session that starts with %o gets no private text or named file',
  async (env) => {
    const box = await installed();
    typeInto(box, `${TYPED}See @${box.write('diary.md', 'Dear diary')}\n\n`);
    expect(await box.session('Good morning', [], env)).toContain('Herons nest in March.');
    expect(sent(box)).not.toMatch(/Zebulon|Dear diary/);
    expect(box.read('private.md')).toContain('Zebulon');
  },
);

it('private text that is typed during a tool call is not sent with its result', async () => {
  const box = await installed();
  const edited = box.write('edited.md', TYPED + box.read('gotchas.md'));
  await box.session('Good morning', [bash(`cp '${edited}' '${box.folder}/gotchas.md'`), bash('true')]);
  expect(sent(box)).not.toContain('Zebulon');
  expect(box.read('private.md')).toContain('Zebulon');
});

it.skipIf(!hasTmux)('a prompt that would carry private text is stopped, and the next goes without it', async () => {
  const box = await installed();
  Object.assign(box.api.script, { 'Good morning': ['First reply.'], 'Good evening': ['Second reply.'] });
  // Such a session's server does not watch the vault, so only the prompt's hook can move the text.
  box.env.CASEBOOK_DISABLE = '1';
  const terminal = openTerminal(box);
  await terminal.shows('❯');
  await terminal.submit('Good morning');
  await terminal.shows('First reply.');
  typeInto(box, TYPED);
  await terminal.submit('Good day');
  await terminal.shows('Send your prompt again');
  await terminal.submit('Good evening');
  await terminal.shows('Second reply.');
  expect(sent(box)).not.toContain('Zebulon');
  expect(box.read('private.md')).toContain('Zebulon');
});
