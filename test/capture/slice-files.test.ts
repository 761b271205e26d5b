import { expect, test } from 'vitest';
import { recordedPath, slicePath } from '../../src/capture/slice/name';
import { parseMarkdown } from '../../src/vault/frontmatter';
import { linkTo } from '../../src/vault/links';
import { addSlice, queueBox } from '../distill/queue-support';
import { scratch } from '../support/scratch';
import { capture, rawText } from './slices';
import { transcript } from './transcript-builder';

const propertiesOf = (box, file) => parseMarkdown(box.read(file)).properties;

test.each([
  ["Why doesn't `npm test` pass on the build server?", '-why-doesnt-npm-test-pass-on-the'],
  ['빌드가 왜 [[실패]]해?', '-빌드가-왜-실패-해'],
  ['https://example.com/a ???', ''],
])('names a slice after "%s"', (title, words) => {
  const file = slicePath(new Date(2026, 2, 1, 9, 5).toISOString(), title, 'abcd1234');
  expect(file).toBe(`raw/2026-03-01/2026-03-01-0905${words}-abcd1234.md`);
  expect(recordedPath(file)).toBe('raw/2026-03-01/2026-03-01-0905-abcd1234.md');
});

test("links a session's slices both ways, and keeps their words out of the records", async () => {
  const box = await scratch();
  const session = transcript().user('Mend the kestrel job');
  const [first] = (await capture(box, session)).slices;
  const [second] = (await capture(box, session.user('Now the docs'))).slices;
  expect(propertiesOf(box, first).next).toBe(linkTo(second));
  expect(propertiesOf(box, second).previous).toBe(linkTo(first));
  expect(box.list('records').map(box.read).join()).not.toContain('kestrel');
});

test.each([
  ['saved', 1],
  ['live', 0],
])('a %s slice keeps the start of a successful output %i times', async (arrival, times) => {
  const box = await scratch();
  const session = transcript()
    .user('Look')
    .bash('make list', `kestrel ${'x '.repeat(300)}heron`)
    .bash('cat .env', 'ibis');
  await capture(box, session, arrival);
  expect(rawText(box).split('kestrel')).toHaveLength(times + 1);
  expect(rawText(box)).not.toMatch(/heron|ibis/);
});

test('marks a finished slice as done, and does not pay for it again', async () => {
  const box = await queueBox();
  const file = addSlice(box, 1);
  await box.cli(['distill']);
  await box.cli(['distill']);
  expect(propertiesOf(box, file).status).toBe('done');
  expect(box.sent()).toEqual([1]);
});
