import { codeOf } from '../../text/errors';
import type { VaultFolder } from '../../vault/folder';
import { openIndex, type IndexedLesson, type NoteIndex } from '../note-index';

/** How a host keeps the index in step with the notes without holding up the session for long. */
export interface Upkeep {
  /** Whether the index is known to be behind. */
  isBehind(index: NoteIndex): boolean;
  /** Takes in the given notes, or else whatever has changed. A long job is left to finish in the background. */
  catchUp(changed?: string[]): Promise<void>;
}

/** The lessons that `choose` picks, as their notes are now: an edited or deleted note is never served in its old form. */
export async function consult(
  vaultFolder: VaultFolder,
  upkeep: Upkeep,
  choose: (index: NoteIndex) => IndexedLesson[],
): Promise<IndexedLesson[]> {
  for (let isLastTry = false; ; isLastTry = true) {
    const index = openIndex(vaultFolder);
    let changed: string[] | undefined;
    try {
      if (index && (isLastTry || !upkeep.isBehind(index))) {
        const hits = choose(index);
        const current = hits.filter((lesson) => index.isCurrent(lesson));
        if (isLastTry || current.length === hits.length) return current;
        changed = hits.map(({ path }) => path);
      }
    } catch (error) {
      if (codeOf(error) !== 'index-damaged') throw error;
    } finally {
      index?.close();
    }
    if (isLastTry) return [];
    await upkeep.catchUp(changed);
  }
}
