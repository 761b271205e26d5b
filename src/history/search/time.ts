import { CasebookError } from '../../text/errors';

/** In milliseconds. `to` is not included. */
export interface Period {
  from: number;
  to: number;
}

const dayAt = (now: Date, offset: number): number =>
  new Date(now.getFullYear(), now.getMonth(), now.getDate() + offset).getTime();
const days = (now: Date, first: number, last = first): Period => ({
  from: dayAt(now, first),
  to: dayAt(now, last + 1),
});
const monthAt = (now: Date, offset: number): number => new Date(now.getFullYear(), now.getMonth() + offset).getTime();
const sinceMonday = (now: Date): number => (now.getDay() + 6) % 7;

/** A Korean word takes its particle with it. Neither is part of a longer word, or follows a quotation mark. */
const phrase = (english: string, korean: string): RegExp =>
  new RegExp(
    `(?<![\\w./"“-])(?:${english})(?:['’]s)?(?![\\w/-]|\\.\\w)|(?<![가-힣"“])(?:${korean})(?:에서|에는|에|의|는|은|도)?(?![가-힣])`,
    'i',
  );

const ENGLISH_COUNTS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven'];
const KOREAN_DAYS = ['하루', '이틀', '사흘', '나흘', '닷새'];
const countOf = (written = ''): number =>
  Math.max(ENGLISH_COUNTS.indexOf(written.toLowerCase()), KOREAN_DAYS.indexOf(written)) + 1 || parseInt(written);

const PHRASES: [RegExp, (now: Date, count: number) => Period][] = [
  [phrase('(?:the )?day before yesterday', '그저께|그제'), (now) => days(now, -2)],
  [phrase('yesterday|last night', '어제|어저께|어젯밤'), (now) => days(now, -1)],
  [phrase('today|this morning', '오늘'), (now) => days(now, 0)],
  [
    phrase(`(\\d{1,3}|${ENGLISH_COUNTS.join('|')}) days? ago`, `(\\d{1,3}일|${KOREAN_DAYS.join('|')}) ?전`),
    (now, count) => days(now, -count),
  ],
  [phrase('this week', '이번 ?주'), (now) => days(now, -sinceMonday(now), 0)],
  [phrase('last week', '지난 ?주|저번 ?주'), (now) => days(now, -sinceMonday(now) - 7, -sinceMonday(now) - 1)],
  [phrase('this month', '이번 ?달'), (now) => ({ from: monthAt(now, 0), to: monthAt(now, 1) })],
  [phrase('last month', '지난 ?달|저번 ?달'), (now) => ({ from: monthAt(now, -1), to: monthAt(now, 0) })],
];

/** "What … did", which asks about the time and names no subject. The English words are stop words already. */
const KOREAN_DID = /(?<![가-힣])(?:뭘|무슨|무엇을?|뭐?했[가-힣]*|하던)(?![가-힣])/g;

/** "Continue where we left off" names no subject either, so the latest sessions answer it. */
const WHERE_WE_STOPPED =
  /\b(?:(?:continue|resume|pick up|carry on) (?:from )?)?where (?:did )?(?:we|I|you) (?:left off|leave off|stop(?:ped)?)\b|어디까지 ?(?:했|하)[가-힣]*/i;

/** Takes words such as "yesterday" out of a query. With several, the period runs from the first to the last. */
export function takePeriod(query: string, now = new Date()): { words: string; period?: Period } {
  let words = query.replace(WHERE_WE_STOPPED, ' ');
  let period: Period | undefined;
  for (const [pattern, periodOf] of PHRASES) {
    const match = pattern.exec(words);
    if (!match) continue;
    const { from, to } = periodOf(now, countOf(match[1] ?? match[2]));
    words = words.replace(pattern, ' ');
    period = { from: Math.min(from, period?.from ?? from), to: Math.max(to, period?.to ?? to) };
  }
  return { words: (period ? words.replace(KOREAN_DID, ' ') : words).trim(), period };
}

/** `YYYY-MM-DD`, or words such as "last week". */
export function parsePeriod(typed: string, now = new Date()): Period {
  const [year = NaN, month = NaN, day = NaN] = /^\d{4}-\d\d-\d\d$/.test(typed) ? typed.split('-').map(Number) : [];
  const date = new Date(year, month - 1, day);
  if (date.getMonth() === month - 1) return days(date, 0);
  const { words, period } = takePeriod(typed, now);
  if (period && !words) return period;
  throw new CasebookError(
    'bad-input',
    `"${typed}" is not a day. Give YYYY-MM-DD, or words such as "yesterday" or "last week".`,
  );
}
