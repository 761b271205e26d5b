import { expect, test } from 'vitest';
import { scratch } from '../support/scratch';
import { capture, rawText, said, turnsOf } from './slices';
import { transcript } from './transcript-builder';

const asking = (question = 'Which password should I use?') => transcript().user('Log in.').assistant(question);

test.each([
  'marmalade',
  "It's Gr4nite",
  'Gr4nite, same as staging',
  'violet kettle drummer',
  '839201',
  'münchen',
  'same as before: Gr4nite',
])('hides %j as the answer to a question for a password', async (answer) =>
  expect(said(await turnsOf(asking().user(answer)), 'user')[1]).toContain('[REDACTED]'),
);

test.each([
  ['Shall I reset the password?', 'continue'],
  ['Which password should I use?', 'the one in the vault'],
  ['Which password should I use?', 'look in config/db2.yml'],
  ['The password form is fixed. Which branch?', 'release7'],
])('after %j, keeps %j', async (question, answer) =>
  expect(said(await turnsOf(asking(question).user(answer)), 'user')[1]).toBe(answer),
);

test('hides the answer where it comes up again in a later slice', async () => {
  const [box, session] = [await scratch(), asking()];
  await capture(box, session);
  await capture(box, session.user('marmalade').assistant('Thanks.'));
  await capture(box, session.user('Again.').bash('./login kim marmalade'));
  expect(rawText(box)).toContain('./login kim [REDACTED]');
  expect(rawText(box)).not.toContain('marmalade');
});
