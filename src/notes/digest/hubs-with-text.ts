// A refresh lists the hubs that hold the user's text, so that the start hook loads the hub parser only for those.
import { readJson, readText, writeAtomically } from '../../machine/files';
import type { VaultFolder } from '../../vault/folder';
import { notesState } from '../note-cache';

const fileOf = (vaultFolder: VaultFolder): string => notesState(vaultFolder, 'hubs-with-text.json');

export function rememberKeysWithText(vaultFolder: VaultFolder, keys: string[]): void {
  const text = JSON.stringify(keys);
  if (text !== readText(fileOf(vaultFolder))) writeAtomically(fileOf(vaultFolder), text);
}

/** False only if the last refresh found nothing of the user's in the hub of the project with this key. */
export const mayHaveHubText = (vaultFolder: VaultFolder, key: string): boolean =>
  readJson<string[] | null>(fileOf(vaultFolder))?.includes(key) ?? true;
