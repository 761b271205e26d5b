import type { Values } from '../../text/errors';

/** What is said for each code, given the values that come with it. */
export type MessagesByCode = Record<string, string | ((values: Partial<Values>) => string) | undefined>;

/** An error, a file's problem or the result of a check, as the core gives it. */
export interface Cause {
  code?: string;
  /** In English. */
  message: string;
  values?: Values;
}
