const ZONED = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d:?\d\d)$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.년] ?(\d\d?)[-/.월] ?(\d\d?)|(\d\d)(\d\d))(?!\d)/;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})/;
const MONTH_NAME = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;
const CLOCK = /(\d\d?):(\d\d)(?::(\d\d))?/;
/** As seconds this is in the year 5138, and as milliseconds in 1973. */
const FIRST_IN_MILLISECONDS = 1e11;
const LONGEST_DATE = 80;

function dayOf(text: string): Date | undefined {
  const local = (year?: string, month?: string, day?: string): Date | undefined => {
    const date = new Date(Number(year), Number(month) - 1, Number(day));
    return date.getMonth() === Number(month) - 1 ? date : undefined;
  };
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return local(yearFirst[1], yearFirst[2] ?? yearFirst[4], yearFirst[3] ?? yearFirst[5]);
  const [, first, second, year] = YEAR_LAST.exec(text) ?? [];
  if (year) {
    const [dayFirst, monthFirst] = [local(year, second, first), local(year, first, second)];
    // 01/02/2026 is January in one country and February in the next, so it counts as no date.
    return dayFirst && monthFirst && Number(first) !== Number(second) ? undefined : (dayFirst ?? monthFirst);
  }
  return MONTH_NAME.test(text) && /\d{4}/.test(text)
    ? new Date(text.replace(/(?<=\d)(st|nd|rd|th)\b/i, ''))
    : undefined;
}

const isoOf = (date: Date | undefined): string | undefined =>
  date && !Number.isNaN(date.getTime()) ? date.toISOString() : undefined;

/** A date as people and programs spell it, in ISO 8601. A number counts seconds or milliseconds since 1970. */
export function parseDate(value: unknown): string | undefined {
  if (typeof value === 'number') return isoOf(new Date(value < FIRST_IN_MILLISECONDS ? value * 1000 : value));
  if (typeof value !== 'string') return undefined;
  const text = value.slice(0, LONGEST_DATE).trim();
  if (ZONED.test(text)) return isoOf(new Date(text));
  const date = dayOf(text);
  const [, hours, minutes, seconds = 0] = CLOCK.exec(text) ?? [];
  if (hours) {
    const half = /pm\b|오후/i.test(text) ? 12 : /am\b|오전/i.test(text) ? 0 : undefined;
    date?.setHours(half === undefined ? Number(hours) : (Number(hours) % 12) + half, Number(minutes), Number(seconds));
  }
  return isoOf(date);
}

/** The date that a name such as `2026-04-10-1848.md` begins with. */
export const dateInName = (name: string): string | undefined =>
  parseDate(name.replace(/^(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)/, '$1 $2:$3 ').match(/^\d{4}-\d\d-\d\d( \d\d:\d\d)?/)?.[0]);
