// Several people write one shared file. Each changes only the entries that came from their own notes.
import { headingOfItem, wordsChecksum, type SharedItem } from '../ingest/memories/shared-lessons';

const isEdited = ({ text, marker }: SharedItem): boolean => marker?.checksum !== wordsChecksum(text);

const keyOf = ({ text, marker }: SharedItem): string => marker?.mark ?? text;

/** The items of several copies of the block, each once. A version that was edited by hand wins. */
export function unionOf(items: SharedItem[]): SharedItem[] {
  const byKey = new Map<string, SharedItem>();
  for (const item of items) if (!byKey.has(keyOf(item)) || isEdited(item)) byKey.set(keyOf(item), item);
  return [...byKey.values()];
}

const sortKey = (item: SharedItem): string => headingOfItem(item)?.toLowerCase() ?? '';

/**
 * Nothing that is there moves, and a new entry goes in by its heading and not at the end, so that two people's additions
 * seldom conflict. `ownMarks` are those of all the notes that this vault has, or had.
 */
export function mergeEntries(present: SharedItem[], chosen: SharedItem[], ownMarks: ReadonlySet<string>): SharedItem[] {
  const byMark = new Map(chosen.map((entry) => [keyOf(entry), entry]));
  const kept = present.flatMap((item) => {
    if (!ownMarks.has(keyOf(item))) return item;
    const entry = byMark.get(keyOf(item));
    if (!entry) return [];
    return isEdited(item) ? item : entry;
  });
  const [marks, headings] = [new Set(kept.map(keyOf)), new Set(kept.map(sortKey))];
  const lastFirst = chosen
    .filter((entry) => !marks.has(keyOf(entry)) && !headings.has(sortKey(entry)))
    .map((entry) => ({ entry, order: `${sortKey(entry)}\n${keyOf(entry)}` }))
    .sort((a, b) => (a.order < b.order ? 1 : -1));
  const merged: SharedItem[] = [];
  for (const item of kept) {
    const heading = sortKey(item);
    const later = lastFirst.findLastIndex(({ order }) => order > heading);
    merged.push(
      ...lastFirst
        .splice(later + 1)
        .map(({ entry }) => entry)
        .reverse(),
      item,
    );
  }
  return [...merged, ...lastFirst.map(({ entry }) => entry).reverse()];
}
