// Finds the notes nearest to a text of any length. The index holds only what is served, and only as of the last refresh,
// so its best hits are ranked again together with the notes that it lacks.
import { pacer } from '../machine/pace';
import type { Lesson } from '../notes/lesson';
import type { NoteStore } from '../notes/note-store';
import { codeOf } from '../text/errors';
import { bm25, rarity, saturation } from './bm25';
import { Holders } from './holders';
import { termCounter } from './index/describe';
import { termOf } from './index/format';
import { closeStore, openStore, type Store } from './index/store';
import { View } from './index/view';
import { tokenize } from './tokens';

const INDEX_HITS = 200;

/** An edited note is another object, so nothing here goes stale. */
const strengths = new WeakMap<Lesson, Map<number, number>>();

/** The wanted lessons, without those that the index ranks below its best hits. */
function narrowed(store: Store, wanted: Lesson[], terms: Set<number>): Lesson[] {
  const view = new View(store, 'everywhere');
  const paths = store.segments.flatMap((segment) => segment.files().map(({ path }) => path));
  const left = new Map(wanted.map((lesson) => [lesson.path, lesson]));
  const indexed = paths.map((path, entry) => {
    const lesson = view.visible[entry] ? left.get(path) : undefined;
    if (lesson) left.delete(path);
    else view.visible[entry] = 0;
    return lesson;
  });
  const weighed = [...terms]
    .map((term) => new Holders(view, term))
    .map((holders) => ({ holders, weight: rarity(holders.count, view.size) }));
  return [...bm25(view.visible, weighed, INDEX_HITS).flatMap(({ entry }) => indexed[entry] ?? []), ...left.values()];
}

function narrowedIfIndexed({ vaultFolder }: NoteStore, wanted: Lesson[], terms: Set<number>): Lesson[] {
  const store = openStore(vaultFolder);
  try {
    return store ? narrowed(store, wanted, terms) : wanted;
  } catch (error) {
    if (codeOf(error) === 'index-damaged') return wanted;
    throw error;
  } finally {
    if (store) closeStore(store);
  }
}

/** Of `wanted`, whatever their status, those that share a word with the text, best first. */
export async function nearestLessons(
  noteStore: NoteStore,
  wanted: Lesson[],
  text: string,
  limit: number,
): Promise<Lesson[]> {
  const pace = pacer();
  const countTerms = termCounter();
  const terms = new Set(tokenize(text).map(termOf));
  const holders = new Map([...terms].map((term) => [term, [] as [Lesson, number][]]));
  await pace();
  const lessons = narrowedIfIndexed(noteStore, wanted, terms);
  await pace();
  for (const lesson of lessons) {
    if (!strengths.has(lesson)) {
      const { counts, length } = countTerms(lesson);
      strengths.set(lesson, new Map([...counts].map(([term, count]) => [term, saturation(count, length)])));
    }
    strengths.get(lesson)?.forEach((strength, term) => holders.get(term)?.push([lesson, strength]));
    await pace();
  }
  await pace();
  const scores = new Map<Lesson, number>();
  for (const list of holders.values()) {
    const weight = rarity(list.length, lessons.length);
    for (const [lesson, strength] of list) scores.set(lesson, (scores.get(lesson) ?? 0) + weight * strength);
  }
  return [...scores.keys()].sort((a, b) => scores.get(b)! - scores.get(a)!).slice(0, limit);
}
