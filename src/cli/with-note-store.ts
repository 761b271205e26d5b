import { setTimeout as sleep } from 'node:timers/promises';
import { openMachine } from '../machine/machine';
import { locateProject } from '../machine/project-key';
import { openNoteStore, type NoteStore } from '../notes/note-store';
import { noticeFolder } from '../notes/project/folders';
import { refresh } from '../refresh/refresh';
import { startDetached } from '../setup/start-command';
import { hasUnsyncedChanges } from '../sync/synced-stamp';
import type { VaultFolder } from '../vault/folder';
import { openWritableVaultFolder } from '../vault/writer';

/** Long enough for most pushes, so that a laptop can be closed when the command returns. */
const PUSH_WAIT_MS = 5000;

/** Starts git sync if anything has changed. It goes on in the background after `waitMs`, and status shows a failure. */
export async function pushChanges(vaultFolder: VaultFolder, waitMs = 0): Promise<void> {
  if (!hasUnsyncedChanges(vaultFolder)) return;
  const { machine } = vaultFolder;
  const done = new AbortController();
  await Promise.race([
    startDetached(machine, ['sync'], machine.env),
    sleep(waitMs, undefined, { signal: done.signal }),
  ]);
  done.abort();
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
  await pushChanges(noteStore.vaultFolder, PUSH_WAIT_MS);
  return result;
}
