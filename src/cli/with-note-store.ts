import { openMachine } from '../machine/machine';
import { locateProject } from '../machine/project-key';
import { openNoteStore, type NoteStore } from '../notes/note-store';
import { noticeFolder } from '../notes/project/folders';
import { refresh } from '../refresh/refresh';
import { startDetached } from '../setup/start-command';
import { hasUnsyncedChanges } from '../sync/synced-stamp';
import type { VaultFolder } from '../vault/folder';
import { openWritableVaultFolder } from '../vault/writer';

/** Starts git sync in the background if anything has changed. Status shows a failure. */
export function pushChanges(vaultFolder: VaultFolder): void {
  const { machine } = vaultFolder;
  if (hasUnsyncedChanges(vaultFolder)) void startDetached(machine, ['sync', '--when-settled'], machine.env);
}

export async function noteStoreHere(): Promise<NoteStore> {
  const vaultFolder = openWritableVaultFolder(openMachine());
  await noticeFolder(vaultFolder, locateProject(process.cwd(), vaultFolder.machine.userHome));
  return openNoteStore(vaultFolder);
}

/** Runs a change of notes or projects, and returns once the digests and the index show it. */
export async function refreshAfter<T>(noteStore: NoteStore, change: Promise<T>): Promise<T> {
  const result = await change;
  await refresh(noteStore);
  pushChanges(noteStore.vaultFolder);
  return result;
}
