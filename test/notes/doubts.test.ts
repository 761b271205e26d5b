import { expect, test } from 'vitest';
import { readSourceRecords } from '../../src/distill/queue/history';
import { doubtOf } from '../../src/notes/doubts';
import { refreshVault } from '../../src/refresh/refresh';
import { appendRecord } from '../../src/vault/records';
import { scratch } from '../support/scratch';

const UNSURE = 'The model was not sure of it.';
const LEARNED = 'learned_in: example.com/acme/shop\n';

async function released(status, reason, more = LEARNED) {
  const box = await scratch();
  const properties = `kind: gotcha\nstatus: ${status}\nreview_reason: ${reason}\n${more}id: abc\ncasebook: 1\n`;
  box.write(`${box.folder}/notes/Lesson.md`, `---\n${properties}---\n# Lesson\n\nIts text.\n`);
  const [lesson] = (await refreshVault(box.vaultFolder())).lessons;
  return { box, lesson };
}

test.each([
  ['review', UNSURE, LEARNED, 'unconfirmed', 'medium'],
  ['review', '모델이 확신하지 못했습니다.', LEARNED, 'unconfirmed', 'medium'],
  ['review', 'No later call shows that the fix worked.', LEARNED, 'unconfirmed', 'unconfirmed'],
  ['review', 'It rests on a guess that nothing confirmed.', LEARNED, 'unconfirmed', 'guess'],
  ['review', 'It rests on a guess that nothing confirmed.', '', 'review', 'noProject'],
  ['review', UNSURE, `${LEARNED}replaces: [other]\n`, 'review', 'conflict'],
  ['review', 'It rests on a web page.', LEARNED, 'review', 'page'],
  ['review', 'Its source belongs to no known project.', '', 'review', 'noProject'],
  ['review', 'I want to check this.', LEARNED, 'review', undefined],
  ['retired', UNSURE, LEARNED, 'unconfirmed', 'medium'],
  ['rejected', UNSURE, LEARNED, 'rejected', 'medium'],
])('a note that release 0.1 left as %s with "%s" and %j becomes %s', async (before, reason, more, status, doubt) => {
  const { lesson } = await released(before, reason, more);
  expect([lesson.status, doubtOf(lesson), lesson.text]).toEqual([status, doubt, 'Its text.']);
});

test('a note is migrated once, so that it stays in review if the user puts it back', async () => {
  const { box, lesson } = await released('review', UNSURE);
  box.write(`${box.folder}/${lesson.path}`, box.read(lesson.path).replace('status: unconfirmed', 'status: review'));
  expect((await refreshVault(box.vaultFolder())).lessons).toMatchObject([{ status: 'review' }]);
});

test('the sentences in the records of release 0.1 are read as codes', async () => {
  const vaultFolder = (await scratch()).vaultFolder();
  const skipped = 'Routine: no failure, correction, decision or discussion.';
  const dropped = ['its quote is not in the source'];
  appendRecord(vaultFolder, 'sources', { event: 'finished', hash: 'a', origins: [], skipped, dropped });
  expect((await readSourceRecords(vaultFolder)).of('a').finished).toMatchObject({
    skipped: 'routine',
    dropped: ['noQuote'],
  });
});
