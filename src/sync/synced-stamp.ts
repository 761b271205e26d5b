import fs from 'node:fs';
import { readText, writeAtomically } from '../machine/files';
import { isDisabled } from '../machine/machine';
import { notesState } from '../notes/note-cache';
import { storedStamp } from '../refresh/stamp';
import type { VaultFolder } from '../vault/folder';

const stampFile = (vaultFolder: VaultFolder): string => notesState(vaultFolder, 'synced');

/** Whether sync is on, and a refresh has seen a change since sync was last tried. */
export function hasUnsyncedChanges(vaultFolder: VaultFolder): boolean {
  const { config, env } = vaultFolder.machine;
  return (
    Boolean(config.remote) && !isDisabled(env) && readText(stampFile(vaultFolder)) !== (storedStamp(vaultFolder) ?? '')
  );
}

export const rememberSyncedStamp = (vaultFolder: VaultFolder): void =>
  writeAtomically(stampFile(vaultFolder), storedStamp(vaultFolder) ?? '');

/** For a change that alters no file. */
export const forgetSyncedStamp = (vaultFolder: VaultFolder): void => fs.rmSync(stampFile(vaultFolder), { force: true });
