import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokenize } from '../../src/recall/tokens';

test.each([
  ['English endings', 'migrations failing', 'migration fails'],
  ['accents and width', 'Café ｄｏｃｋｅｒ', 'cafe docker'],
  ['Korean particles', '캐시를 서버에서 데이터베이스의', '캐시 서버 데이터베이스'],
  ['Korean verb endings', '배포했는데 초기화하지', '배포 초기화'],
  ['a particle on a Latin word', 'vitest를', 'vitest'],
  ['decomposed Hangul', '인증서 갱신'.normalize('NFD'), '인증서 갱신'],
  ['Russian cases', 'ошибки сервера', 'Ошибка сервер'],
  ['the spelling of an identifier', 'max_retry_count', 'maxRetryCount'],
  ['zero-width spaces', '@\u200bprisma/cli\u200bent', '@prisma/client'],
])('%s make no difference', (_, one, other) => {
  expect(tokenize(one)).toEqual(tokenize(other));
  expect(tokenize(one)).not.toEqual([]);
});

test('an identifier is found whole and by its parts', () => {
  expect(tokenize('parseHTTPHeader')).toEqual(['parsehttphead', 'pars', 'http', 'header']);
});

test('text without spaces gives pairs of letters, so a two-letter word is found inside a phrase', () => {
  expect(tokenize('数据库迁移')).toEqual(['数据', '据库', '库迁', '迁移']);
  expect(tokenize('キャッシュを削除する')).toContain('削除');
});

test('a Korean noun keeps a last syllable that looks like a particle', () => {
  expect(tokenize('경로 추가 결과')).toEqual(['경로', '추가', '결과']);
});

test('stop words and encoded data give no terms', () => {
  expect(tokenize(`what is the ${'a1'.repeat(100)}`)).toEqual([]);
});

test('any text gives terms without spaces, and the same ones when it is decomposed', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
    expect(tokenize(text).filter((term) => !/^\S+$/.test(term))).toEqual([]);
    expect(tokenize(text.normalize('NFD'))).toEqual(tokenize(text));
  });
  fc.assert(property, { seed: 1 });
});
