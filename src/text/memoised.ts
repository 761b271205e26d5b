/** `make`, with its results kept. At `limit` results it starts afresh. Callers must not change a result. */
export function memoised<T extends object>(limit: number, make: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    let result = results.get(text);
    if (result) return result;
    if (results.size >= limit) results.clear();
    results.set(text, (result = make(text)));
    return result;
  };
}
