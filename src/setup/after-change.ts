import type { NoteStore } from '../notes/note-store';
import { refresh } from '../refresh/refresh';
import { hasUnsyncedChanges } from '../sync/synced-stamp';
import type { VaultFolder } from '../vault/folder';
import { startDetached } from './start-command';

/** Starts git sync in the background if anything has changed. Status shows a failure. */
export function pushChanges(vaultFolder: VaultFolder): void {
  const { machine } = vaultFolder;
  if (hasUnsyncedChanges(vaultFolder)) void startDetached(machine, ['sync', '--when-settled'], machine.env);
}

export async function refreshAndPush(noteStore: NoteStore): Promise<void> {
  await refresh(noteStore);
  pushChanges(noteStore.vaultFolder);
}
