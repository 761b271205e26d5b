const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** `YYYY-MM-DD` in this machine's time zone. */
export const localDay = (date: Date = new Date()): string =>
  `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;

/** `HH:MM:SS` in this machine's time zone. */
export const localTime = (date: Date = new Date()): string =>
  [date.getHours(), date.getMinutes(), date.getSeconds()].map(twoDigits).join(':');

export const DAY_MS = 86_400_000;
