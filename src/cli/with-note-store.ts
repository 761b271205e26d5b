import { openMachine } from '../machine/machine';
import { locateProject } from '../machine/project-key';
import { openNoteStore, type NoteStore } from '../notes/note-store';
import { noticeFolder } from '../notes/project/folders';
import { refreshAndPush } from '../setup/after-change';
import { openWritableVaultFolder } from '../vault/writer';

export async function noteStoreHere(): Promise<NoteStore> {
  const vaultFolder = openWritableVaultFolder(openMachine());
  await noticeFolder(vaultFolder, locateProject(process.cwd(), vaultFolder.machine.userHome));
  return openNoteStore(vaultFolder);
}

/** Runs a change of notes or projects, and returns once the digests and the index show it. */
export async function refreshAfter<T>(noteStore: NoteStore, change: Promise<T>): Promise<T> {
  const result = await change;
  await refreshAndPush(noteStore);
  return result;
}
