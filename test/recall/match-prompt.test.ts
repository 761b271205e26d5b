import { expect, test } from 'vitest';
import { syntheticNote, writeSyntheticNotes } from '../../bench/synthetic-notes';
import { indexed } from './index-support';

const KESTREL = 'The kestrel staging database listens on port 5433';
const NOTES = [
  [KESTREL, 'The default port belongs to production.'],
  ['Run the tests before a commit', 'Always run the tests, then commit the change and show the diff.'],
  ['배포 전에 캐시를 비운다', 'CDN 캐시가 남아 있으면 배포한 뒤에도 예전 번들이 내려간다.'],
];
const PASTE = Array.from({ length: 400 }, (_, line) => `12:00:${line} worker${line} polled shard${line} ok`).join('\n');

test('recalls the right note from a vault of three', async () => {
  const { prompt } = await indexed(NOTES);
  expect(prompt('Which port does the kestrel staging database use?')).toEqual([KESTREL]);
  expect(prompt('kestrel port?')).toEqual([KESTREL]);
  expect(prompt('배포했는데 예전 번들이 캐시에서 계속 나와')).toEqual(['배포 전에 캐시를 비운다']);
});

test('recalls the only note of a vault', async () => {
  const { prompt } = await indexed(NOTES.slice(0, 1));
  expect(prompt('connect to the kestrel database')).toEqual([KESTREL]);
});

test.each(['ok', 'run the tests and commit', 'show me the diff', '고마워', 'option 1', '', '???'])(
  'stays silent on the small talk "%s", even where a note uses its words',
  async (text) => {
    expect((await indexed(NOTES)).prompt(text)).toEqual([]);
  },
);

test('stays silent when one word is shared by chance', async () => {
  const { prompt } = await indexed(NOTES);
  expect(prompt('Draw a kestrel hovering over a meadow as an SVG logo')).toEqual([]);
});

test.each([
  ['before', `Why does the kestrel staging database refuse me?\n${PASTE}`],
  ['on the line of', `Why does the kestrel staging database refuse me? ${PASTE.replaceAll('\n', ' ')}`],
  ['after', `\`\`\`\n${PASTE}\n\`\`\`\nis the kestrel staging database on another port?`],
])('finds a question %s a long paste', async (_, text) => {
  expect((await indexed(NOTES)).prompt(text)).toEqual([KESTREL]);
});

test('a known error inside a paste brings its lesson', async () => {
  const { prompt } = await indexed([['Reset the lock', 'Delete it.', { error: 'quuxlock held by stale frobnicator' }]]);
  expect(prompt(`what now?\n${PASTE}\nerror: quuxlock held by stale frobnicator`)).toEqual(['Reset the lock']);
});

test('gives at most five notes', async () => {
  const { prompt } = await indexed(Array.from({ length: 9 }, (_, n) => [`Kestrel staging database ${n}`, 'A port.']));
  expect(prompt('kestrel staging database port')).toHaveLength(5);
});

test('finds one note among a thousand, and nothing for an unrelated prompt', async () => {
  const { box, prompt, update } = await indexed(NOTES);
  writeSyntheticNotes(box.folder, 1000);
  await update();
  expect(prompt(syntheticNote(7).prompt)[0]).toBe(syntheticNote(7).title);
  expect(prompt('Which port does the kestrel staging database use?')[0]).toBe(KESTREL);
  expect(prompt('Plan a weekend of hiking near Lisbon')).toEqual([]);
});

test('copes with a prompt of ten megabytes on one line', async () => {
  const { prompt } = await indexed(NOTES);
  expect(prompt(`kestrel staging database port? ${'a/b.'.repeat(2_500_000)}`)).toEqual([KESTREL]);
});

test('many facts raise the bar for a fact, and not for one of a few traps', async () => {
  const text = 'The osprey sandbox is rebuilt every night, and whatever was uploaded to it during the day is gone.';
  const { box, prompt, update } = await indexed([
    ['A trap', text, { kind: 'gotcha' }],
    ['A fact', text, { kind: 'knowledge' }],
  ]);
  const question = 'point the invoice exporter at the osprey sandbox';
  expect(prompt(question).sort()).toEqual(['A fact', 'A trap']);
  for (let number = 0; number < 1000; number++) box.note(`Clipping ${number}`, 'Unrelated.');
  await update();
  expect(prompt(question)).toEqual(['A trap']);
});

test.each([
  ['run the tests', 'Run the tests', true],
  ['run the tests', 'fix the typo, then run all tests please', true],
  ['run the tests', 'run the server and look at the tests', false],
  ['commit this', 'looks good, commit', true],
  ['commit this', 'which change made that commit so big?', false],
  ['테스트 돌려줘', '테스트 돌려줘', true],
  ['テストを実行して', 'テストを実行してください', true],
])('the phrase %j of applies_when, with the prompt %j, recalls its lesson: %s', async (phrase, text, recalls) => {
  const { prompt } = await indexed([['Start the queue', 'It hangs.', { kind: 'gotcha', applies_when: [phrase] }]]);
  expect(prompt(text)).toEqual(recalls ? ['Start the queue'] : []);
});

test('the words of a link recall nothing', async () => {
  const { prompt } = await indexed(NOTES);
  expect(prompt('look at https://example.com/kestrel/staging/database/issues/7')).toEqual([]);
});

test.each([
  ['says when it applies', { applies_when: ['restore a backup'] }],
  ['is unconfirmed', { status: 'unconfirmed' }],
])('a lesson that %s needs a closer match', async (_, properties) => {
  const text = 'The osprey sandbox is rebuilt every night, and whatever was uploaded to it during the day is gone.';
  const { prompt } = await indexed([
    ['Plain', text, { kind: 'gotcha' }],
    ['Other', text, { kind: 'gotcha', ...properties }],
  ]);
  expect(prompt('point the invoice exporter at the osprey sandbox')).toEqual(['Plain']);
  expect(prompt('is the osprey sandbox rebuilt every night?').sort()).toEqual(['Other', 'Plain']);
});

test('one everyday word recalls an unconfirmed rule, but not an unconfirmed trap', async () => {
  const properties = { status: 'unconfirmed', applies_when: ['commit this'] };
  const { prompt } = await indexed([
    ['A rule', 'Sign it.', { ...properties, kind: 'feedback' }],
    ['A trap', 'Look at HEAD.', { ...properties, kind: 'gotcha' }],
  ]);
  expect(prompt('commit')).toEqual(['A rule']);
});
