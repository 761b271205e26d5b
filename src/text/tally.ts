/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** The distinct values, the most frequent first, and the shortest among equals. */
export const byFrequency = (values: string[]): string[] =>
  [...groupBy(values, (value) => value)]
    .sort(([a, as], [b, bs]) => bs.length - as.length || a.length - b.length)
    .map(([value]) => value);
