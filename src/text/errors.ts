/** The paths, names and counts that a message gives, so that a host can word it in another language. */
export type Values = Record<string, string | number>;

/** A failure that the user can act on. Its message names the cause and the next step, and is shown as it is. */
export class CasebookError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly values?: Values,
  ) {
    super(message);
    this.name = 'CasebookError';
  }
}

/** Refuses what a later release wrote, which this one might misread or damage. */
export function assertKnownFormat(format: unknown, newestKnown: number, file = 'It'): void {
  if (Number(format) > newestKnown)
    throw new CasebookError('newer-format', `${file} was written by a newer Casebook. Update Casebook.`);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The code of a Casebook or system error. Each bundle has its own copy of the class, so `instanceof` would miss. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export const valuesOf = (error: unknown): Values | undefined => (error as Partial<CasebookError> | undefined)?.values;

/** A lock, a permission or a full disk can pass without any change to the file that met it. */
export const isSystemFault = (code = ''): boolean => /^(?:E[A-Z]+|file-in-use)$/.test(code);
