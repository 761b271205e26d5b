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
  let wasDamaged = false;
  for (let isLastTry = !refresher; ; isLastTry = true) {
    let isNewDamage = false;
    const index = openIndex(vaultFolder);
    try {
      if (index && (isLastTry || !refresher?.isBehind(index))) {
        const hits = choose(index);
        const current = hits.filter((lesson) => index.isCurrent(lesson));
        if (isLastTry || current.length === hits.length) return current;
      }
    } catch (error) {
      if (codeOf(error) !== 'index-damaged') throw error;
      // A refresh that had nothing to do has not seen the damage. The index is discarded now, so the next one rebuilds it.
      isNewDamage = !wasDamaged;
      wasDamaged = true;
    } finally {
      index?.close();
    }
    if (!refresher || (isLastTry && !isNewDamage)) return undefined;
    await refresher.flush();
  }
}
