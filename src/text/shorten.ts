export const oneLine = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ').trim();

/** At most `limit` UTF-16 units, ellipsis included. Redact first: half a secret no longer looks like one. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** `toLocaleString` would start ICU, which takes a third as long as a whole command. */
const withCommas = (count: number): string => String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');

export const counted = (count: number, noun: string): string => `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Captured text may hold escape codes, which a terminal would obey. */
export const printable = (text: string): string => oneLine(text).replace(/\p{Cc}/gu, '');

/** For a line that the user reads. */
export const quotedTitle = ({ title }: { title: string }): string => `"${clip(printable(title), 120)}"`;
