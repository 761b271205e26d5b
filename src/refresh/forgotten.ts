import { eraseActivity } from '../machine/activity';
import { readText, writeAtomically } from '../machine/files';
import { eraseForgotten } from '../notes/forgetting';
import { eraseNews } from '../notes/news';
import { notesState, rewriteCache } from '../notes/note-cache';
import type { NoteStore } from '../notes/note-store';
import { pruneVectors } from '../recall/embeddings/note-vectors';
import { removeOtherStores } from '../recall/index/store';
import { forgetSessionsTold } from '../recall/session/session-log';
import { updateIndex } from '../recall/update-index';
import { contentHash } from '../text/hash';

/** Removes the words of a forgotten project's lessons from the logs and caches, also when it was forgotten on another machine. */
export async function eraseForgottenLessons(noteStore: NoteStore): Promise<void> {
  const { vaultFolder } = noteStore;
  const forgotten = (await eraseForgotten(vaultFolder)).filter((id) => !noteStore.byId(id));
  const [erasedFile, erased] = [notesState(vaultFolder, 'erased'), contentHash(forgotten.join())];
  if (forgotten.length === 0 || readText(erasedFile) === erased) return;
  await eraseActivity(vaultFolder.machine, new Set(forgotten));
  forgetSessionsTold(vaultFolder.machine, new Set(forgotten));
  eraseNews(vaultFolder.machine);
  await rewriteCache(vaultFolder, noteStore.listing.files);
  await updateIndex(noteStore, { rebuild: true });
  removeOtherStores(vaultFolder);
  if (pruneVectors(vaultFolder)) writeAtomically(erasedFile, erased);
}
