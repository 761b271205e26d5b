import { isPublished, publish, type PublishOptions } from '../distill/publish';
import { openNoteStore, type NoteStore } from '../notes/note-store';
import { updateIndex } from '../recall/update-index';
import type { WritableVaultFolder } from '../vault/writer';

/** Brings the digests, hubs and index into line with the notes. */
export async function refreshVault(vaultFolder: WritableVaultFolder, options: PublishOptions = {}): Promise<NoteStore> {
  const noteStore = await openNoteStore(vaultFolder, { reread: options.rebuild });
  await publish(noteStore, options);
  return noteStore;
}

/** Whether `refreshVault` would find nothing to do. It compares every note's size and time, and reads none. */
export async function isRefreshed(vaultFolder: WritableVaultFolder): Promise<boolean> {
  if (!isPublished(vaultFolder)) return false;
  const { deferred } = await updateIndex(vaultFolder, { maxNotes: 0 });
  return !deferred && isPublished(vaultFolder);
}
