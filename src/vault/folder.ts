import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../machine/files';
import type { Machine } from '../machine/machine';
import { CasebookError } from '../text/errors';

export const FOLDER = 'Casebook';

/** The version of notes, slices, hubs and the prompt log, kept in their `casebook` property. */
export const FORMAT = 1;

export const NOT_CONNECTED =
  'No vault is connected. Run `casebook init --vault DIR`, or the command "Casebook: Connect" in Obsidian.';

/**
 * Casebook's folder in a vault, as one machine sees it. Paths in the core are relative to `root`, with forward slashes.
 * Reading always goes to the disk, because Obsidian's own list of files can lag behind it.
 */
export interface VaultFolder {
  machine: Machine;
  root: string;
}

export const absolute = ({ root }: VaultFolder, file: string): string => path.join(root, file);

export const readFile = (vaultFolder: VaultFolder, file: string): string | undefined =>
  readText(absolute(vaultFolder, file));

/** Call before writing: a moved or unmounted vault must never be created again in its old place. */
export function assertPresent({ root }: VaultFolder): void {
  if (fs.existsSync(root)) return;
  throw new CasebookError(
    'vault-missing',
    `${root} is not there. Mount the vault again, or run \`casebook init --vault DIR\` with its new place.`,
    { root },
  );
}

export function openVaultFolder(machine: Machine): VaultFolder {
  if (!machine.config.vault) {
    throw new CasebookError('not-connected', NOT_CONNECTED);
  }
  return { machine, root: path.join(machine.config.vault, FOLDER) };
}
