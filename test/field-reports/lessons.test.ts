// Lessons from outside: through the command line and the hook, with a model that always proposes the same one.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { writeSyntheticNotes } from '../../bench/synthetic-notes';
import { transcript } from '../capture/transcript-builder';
import { rule } from '../distill/teaching';
import { prompt } from '../support/events';
import { scratch } from '../support/scratch';
import { structured } from '../support/scripted-api';

const RULE = 'Always deploy staging with the make target';
const QUESTION = prompt('How do I deploy staging with the make target?');

async function taught(box, cwd = box.project) {
  box.api.answer = (body) => structured(body, { lessons: [rule(RULE)] });
  const said = `${RULE}. That is remark ${box.api.requests.length}.`;
  const file = transcript({ cwd }).user(said).assistant('Noted.').write(box);
  await box.cli(['import', file]);
  expect(await box.cli(['distill', '--force'])).toMatchObject({ code: 0 });
  return file;
}

it('applies an edit by the next prompt, and keeps it when the lesson is extracted again', async () => {
  const box = await scratch();
  await taught(box);
  const [note] = box.list('notes');
  box.write(path.join(box.folder, note), box.read(note).replace(/^# .*/m, '$&\n\nNever on a Friday.'));
  expect((await box.hook(...QUESTION)).context).toContain('Never on a Friday');

  await taught(box);
  expect([box.api.requests.length, box.list('notes')]).toEqual([2, [note]]);
  expect((await box.hook(...QUESTION)).context).toContain('Never on a Friday');
});

it('applies a deletion by the next prompt, and keeps it when the lesson is extracted again', async () => {
  const box = await scratch();
  await taught(box);
  expect((await box.hook(...QUESTION)).context).toContain(RULE);
  fs.rmSync(path.join(box.folder, box.list('notes')[0]));
  expect((await box.hook(...QUESTION)).context).toBe('');

  await taught(box);
  expect([box.api.requests.length, box.list('notes')]).toEqual([2, []]);
  expect((await box.hook('SessionStart', { source: 'startup' })).context).not.toContain(RULE);
});

it('keeps two Korean folders apart that Claude Code files under one name', async () => {
  const box = await scratch();
  const [client, own] = ['외주', '개인'].map((name) => path.dirname(box.write(`${name}/app/README.md`, '')));
  const file = await taught(box, client);
  expect(path.dirname(transcript({ cwd: own }).write(box))).toBe(path.dirname(file));
  for (const event of [QUESTION, ['SessionStart', { source: 'startup' }]]) {
    expect((await box.hook(...event, { cwd: client })).context).toContain(RULE);
    expect((await box.hook(...event, { cwd: own })).context).toBe('');
  }
});

it('lets each of two projects learn from the very same words', async () => {
  const box = await scratch();
  box.api.answer = (body) => structured(body, { lessons: [rule(RULE)] });
  const folders = ['shop', 'blog'].map((name) => path.dirname(box.write(`${name}/README.md`, '')));
  await box.cli(['import', ...folders.map((cwd) => transcript({ cwd }).user(RULE).assistant('Noted.').write(box))]);
  await box.cli(['distill', '--force']);
  for (const cwd of folders) expect((await box.hook(...QUESTION, { cwd })).context).toContain(RULE);
});

it('offers past sessions at setup, and keeps their evidence after Claude Code has deleted them', async () => {
  const box = await scratch({ connected: false });
  transcript({ cwd: box.project }).user('An earlier session').assistant('Yes.').write(box);
  const { stdout } = await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  expect(stdout).toContain('casebook backfill');

  await taught(box);
  fs.rmSync(path.join(box.claudeDir, 'projects'), { recursive: true });
  expect((await box.cli(['get', RULE])).stdout).toContain(`> ${RULE}`);
  expect(box.list('raw').map(box.read).join()).toContain(RULE);
});

it('stays under the size at which Claude Code cuts a hook short, with 10,000 notes', async () => {
  const box = await scratch();
  writeSyntheticNotes(box.folder, 10_000);
  await box.cli(['reindex']);
  const { context } = await box.hook('SessionStart', { source: 'startup' });
  expect(context).toContain('</casebook>');
  expect(context.length).toBeLessThan(10_000);
}, 300_000);
