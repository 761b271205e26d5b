import { codeOf } from '../text/errors';
import type { VaultFolder } from '../vault/folder';
import { openIndex, type IndexedLesson, type NoteIndex } from './note-index';

/** How a host gets the index brought into line with the notes. */
export interface Refresher {
  /** Whether a note may have changed since the index was made. */
  isBehind(index: NoteIndex): boolean;
  flush(): Promise<void>;
}

/**
 * The lessons that `choose` picks, as their notes are now: an edited or deleted note is never served in its old form.
 * Undefined when there is no index, even after a refresh.
 */
export async function findLessons(
  vaultFolder: VaultFolder,
  refresher: Refresher | undefined,
  choose: (index: NoteIndex) => IndexedLesson[],
): Promise<IndexedLesson[] | undefined> {
  // One refresh for an index that is behind, and one more if it then turns out to be missing or damaged.
  for (let refreshes = 0; ; refreshes++) {
    const isFresh = !refresher || refreshes > 0;
    const index = openIndex(vaultFolder);
    try {
      if (index && (isFresh || !refresher.isBehind(index))) {
        const hits = choose(index);
        const current = hits.filter((lesson) => index.isCurrent(lesson));
        if (isFresh || current.length === hits.length) return current;
      }
    } catch (error) {
      if (codeOf(error) !== 'index-damaged') throw error;
    } finally {
      index?.close();
    }
    if (!refresher || refreshes === 2) return undefined;
    await refresher.flush();
  }
}
