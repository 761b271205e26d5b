import { expect, test } from 'vitest';
import { takePeriod } from '../../src/history/search/time';
import { localDay } from '../../src/text/dates';

const WEDNESDAY = new Date(2026, 2, 11, 9);

test.each([
  ["yesterday's build", 'build', '03-10', '03-10'],
  ['어제의 빌드', '빌드', '03-10', '03-10'],
  ['build the day before yesterday', 'build', '03-09', '03-09'],
  ['build 3 days ago', 'build', '03-08', '03-08'],
  ['build Two days ago', 'build', '03-09', '03-09'],
  ['사흘 전에 빌드', '빌드', '03-08', '03-08'],
  ['12일 전 빌드', '빌드', '02-27', '02-27'],
  ['where did we leave off yesterday', '', '03-10', '03-10'],
  ['Last week build', 'build', '03-02', '03-08'],
  ['지난주에 빌드', '빌드', '03-02', '03-08'],
  ['이번 주 빌드', '빌드', '03-09', '03-11'],
  ['build last month', 'build', '02-01', '02-28'],
])('"%s" names a period', (query, rest, first, last) => {
  const { words, period } = takePeriod(query, WEDNESDAY);
  const days = [period.from, period.to - 1].map((time) => localDay(new Date(time)).slice(5));
  expect([words, ...days]).toEqual([rest, first, last]);
});

test.each(['date.today is wrong', 'src/today.ts', 'last weekday', '지난 주문', '"today" widget'])(
  '"%s" names none',
  (query) => {
    expect(takePeriod(query, WEDNESDAY)).toEqual({ words: query });
  },
);
