import { expect, it } from 'vitest';
import { readNote } from '../../src/notes/format/read-note';
import { LessonSearch } from '../../src/obsidian/search/lesson-search';

const lesson = (title, text = '') => readNote(`notes/${title}.md`, `# ${title}\n\n${text}\n`);

async function searching(...lessons) {
  const search = new LessonSearch();
  await search.update(lessons);
  return { search, titles: (query) => search.find(query, 10, () => true).map(({ title }) => title) };
}

it.each([
  ['Running the migrations twice', 'running the migrations'],
  ['Call getUserName after login', 'getusername after'],
  ['마이그레이션을 먼저 실행한다', '마이그레이션을 먼저'],
])('keeps "%s" in view at every keystroke', async (title, query) => {
  const { titles } = await searching(lesson(title), lesson('Zzz'));
  for (let typed = 1; typed <= query.length; typed++)
    expect(titles(query.slice(0, typed)), query.slice(0, typed)).toEqual([title]);
});

it.each([
  ['another ending', 'Migrations lock tables', 'migrating table'],
  ['another Korean particle', '함정을 피한다', '함정은'],
  ['half a Korean syllable', '마이그레이션', '마이ㄱ'],
  ['part of an identifier', 'Avoid readFileSync', 'sync'],
  ['decomposed letters', 'Café 배포', 'café 배포'.normalize('NFD')],
])('finds a lesson by %s', async (_, title, query) => {
  expect((await searching(lesson(title), lesson('Zzz'))).titles(query)).toEqual([title]);
});

it.each([
  ['마감된 달은 고치지 않는다', 'ㅁ 마 막 마가 마감 마감ㄷ 마감도 마감되 마감된'],
  ['과금 달기', 'ㄱ 고 과 곽 과그 과금 과금ㄷ 과금다 과금달 과금닭 과금달기'],
  ['정정 전표를 넣는다', '정정 정정ㅈ 정정저 정정전 정정전ㅍ 정정전표 정정전표는 정정전표_넣'],
  ['정정전표를 넣는다', '정정_ㅈ 정정_저 정정_전표 정정_전표_넣'],
])('finds "%s" in mid-syllable, however it is spaced', async (title, shown) => {
  const { titles } = await searching(lesson(title), lesson('배포 후'));
  for (const query of shown.split(' ')) expect(titles(query.replaceAll('_', ' ')), query).toEqual([title]);
  expect(titles(`배포 ${title}`)).toEqual([]);
});

it('puts a match in the title first, and wants every word', async () => {
  const { titles } = await searching(
    lesson('Deploy on Mondays only', 'The old build server keeps a warm cache.'),
    lesson('Cache keys'),
  );
  expect(titles('cache')).toEqual(['Cache keys', 'Deploy on Mondays only']);
  expect(titles('cache server')).toEqual(['Deploy on Mondays only']);
  expect(titles('?!')).toEqual([]);
});

it('matches the word being typed only at the start of a word, and to its last letter', async () => {
  const { titles } = await searching(
    lesson('One', 'Migrations'),
    lesson('Two', 'Migraine'),
    lesson('Three', 'Emigration'),
  );
  expect(titles('MI')).toEqual(['One', 'Two']);
  expect(titles('migrati')).toEqual(['One']);
});

it('follows an edit and a deletion', async () => {
  const kept = lesson('Port numbers');
  const { search, titles } = await searching(kept, lesson('Port 5432'), lesson('Port scan'));
  await search.update([kept, lesson('Port 5433')]);
  expect(titles('port').sort()).toEqual(['Port 5433', 'Port numbers']);
});
