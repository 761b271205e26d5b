import fs from 'node:fs';
import path from 'node:path';
import { moveFile, readText, writeAtomically } from '../machine/files';
import type { Machine } from '../machine/machine';
import { absolute, assertPresent, FOLDER, openVaultFolder, type VaultFolder } from './folder';

/** How notes change: through Obsidian's Vault API inside the app, so that open editors follow, else through Node. */
export interface VaultWriter {
  /**
   * Replaces a file's text atomically, creating the file and its folders if need be. `change` gets undefined for a
   * missing file, and may run more than once. Nothing is written if it returns undefined or the same text.
   */
  update(file: string, change: (text: string | undefined) => string | undefined): Promise<void>;
  /** Moves a file to the trash, from which the user can bring it back. */
  trash(file: string): Promise<void>;
}

export interface WritableVaultFolder extends VaultFolder {
  writer: VaultWriter;
}

const trashOf = ({ root }: Pick<VaultFolder, 'root'>): string => path.join(root, '..', '.trash', FOLDER);

/** The vault's trash is outside Casebook's `.gitignore`, and a vault that is kept in git would commit trashed slices. */
export function keepTrashOutOfGit(vaultFolder: Pick<VaultFolder, 'root'>): void {
  const gitignore = path.join(trashOf(vaultFolder), '.gitignore');
  if (fs.existsSync(trashOf(vaultFolder)) && !fs.existsSync(gitignore)) writeAtomically(gitignore, '*\n');
}

export function nodeWriter(vaultFolder: VaultFolder): VaultWriter {
  return {
    async update(file, change) {
      assertPresent(vaultFolder);
      const target = absolute(vaultFolder, file);
      const found = fs.statSync(target, { throwIfNoEntry: false });
      const before = found && readText(target);
      const after = change(before);
      if (after !== undefined && after !== before) writeAtomically(target, after, found?.mode);
    },
    async trash(file) {
      assertPresent(vaultFolder);
      const { dir, name, ext } = path.parse(path.join(trashOf(vaultFolder), file));
      let target = path.join(dir, name + ext);
      for (let copy = 2; fs.existsSync(target); copy++) target = path.join(dir, `${name} ${copy}${ext}`);
      fs.mkdirSync(dir, { recursive: true });
      keepTrashOutOfGit(vaultFolder);
      const source = absolute(vaultFolder, file);
      moveFile(source, target, source);
    },
  };
}

export function openWritableVaultFolder(machine: Machine): WritableVaultFolder {
  const vaultFolder = openVaultFolder(machine);
  assertPresent(vaultFolder);
  return { ...vaultFolder, writer: nodeWriter(vaultFolder) };
}
