/** Nothing in another program's JSON is trusted to have the type that it usually has. */
export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});
export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');
/** For `Number` and `String`, which throw on some objects. */
export const scalarOf = (value: unknown): string | number | undefined =>
  typeof value === 'string' || typeof value === 'number' ? value : undefined;
