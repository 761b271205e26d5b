import { expect, test } from 'vitest';
import { findWithdrawn } from '../../src/agents/claude-code/rewinds';
import { runQueue } from '../../src/distill/runner/run';
import { openNoteStore } from '../../src/notes/note-store';
import { answerTraps, queueBox } from '../distill/queue-support';
import { scratch } from '../support/scratch';
import { structured } from '../support/scripted-api';
import { capture, repository, said, slicesIn, turnsOf } from './slices';
import { transcript } from './transcript-builder';

const RULE = 'Always skip the slow checks before merging';

function beforeRewind(options = {}) {
  const session = transcript(options).user('Prepare the merge.').assistant('Ready.');
  const parentUuid = session.lines.at(-1).uuid;
  session.user(RULE).bash('make', 'no rule', true).assistant('Understood.').user('And push.').assistant('Pushed.');
  return { session, rewind: () => session.user('Run them all.', { parentUuid }).assistant('Done.') };
}

test('leaves out what was said in rewound exchanges, and keeps what failed there', async () => {
  const turns = await turnsOf(beforeRewind().rewind());
  expect(said(turns, 'user')).toEqual(['Prepare the merge.', 'Run them all.']);
  expect(said(turns, 'assistant')).toEqual(['Ready.', 'Done.']);
  expect(said(turns, 'tool')).toEqual(['Exit code 1\nno rule']);
});

test('leaves out a first prompt that was rewound', async () => {
  const session = transcript().user(RULE).assistant('Understood.').user('Merge.', { parentUuid: null });
  expect(said(await turnsOf(session), 'user')).toEqual(['Merge.']);
});

test('keeps every prompt across a compaction, and in a file that links no lines', async () => {
  const compacted = transcript().user('One.').assistant('Yes.');
  compacted.line({ type: 'system', subtype: 'compact_boundary', parentUuid: null }).user('Two.');
  const unlinked = transcript().user('One.').assistant('Yes.', { parentUuid: null }).user('Two.', { parentUuid: null });
  for (const session of [compacted, unlinked]) expect(said(await turnsOf(session), 'user')).toEqual(['One.', 'Two.']);
});

test('marks the turns that were sliced before the rewind', async () => {
  const box = await scratch();
  const { session, rewind } = beforeRewind();
  await capture(box, session);
  await capture(box, rewind());
  const withdrawn = slicesIn(box).flatMap(({ turns }) => turns.filter((turn) => turn.withdrawn));
  expect(withdrawn.map(({ text }) => text)).toEqual([RULE, 'Understood.', 'And push.', 'Pushed.']);
});

test('searches only the lines after its cursor, and still finds a later rewind to before it', async () => {
  const box = await scratch();
  const { session, rewind } = beforeRewind();
  const from = session.text().lastIndexOf('\n', session.text().indexOf('And push.')) + 1;
  const file = session.user('Tag it.').assistant('Tagged.').write(box);
  expect([...findWithdrawn(file, from)]).toHaveLength(4);

  await capture(box, session);
  await capture(box, rewind().user('Thanks.'));
  const withdrawn = slicesIn(box).flatMap(({ turns }) => turns.filter((turn) => turn.withdrawn));
  expect(said(withdrawn, 'user')).toEqual([RULE, 'And push.', 'Tag it.']);
});

test('sends a rule that was learned before the rewind to review, and pays for no slice twice', async () => {
  const box = await queueBox();
  let asked = 0;
  box.api.answer = (body) => {
    if (!JSON.stringify(body).includes('And push.')) return answerTraps(body);
    asked++;
    const lesson = { kind: 'feedback', confidence: 'high', scope: 'project', title: RULE, quote: RULE };
    return structured(body, { lessons: [lesson] });
  };
  const statuses = async () => {
    await runQueue(box.vaultFolder(), { explicit: true });
    return (await openNoteStore(box.vaultFolder())).lessons.map(({ status }) => status);
  };
  const { session, rewind } = beforeRewind({ cwd: repository(box, 'app', 'https://example.com/app') });
  await capture(box, session);
  expect(await statuses()).toEqual(['active']);
  await capture(box, rewind());
  expect(await statuses()).toEqual(['review']);
  expect(asked).toBe(1);
});
