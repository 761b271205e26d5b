import type { App, TFile } from 'obsidian';
import { assertPresent, FOLDER, readFile, type VaultFolder } from '../../vault/folder';
import { statFile } from '../../vault/listing';
import { nodeWriter, type VaultWriter } from '../../vault/writer';

/**
 * A file that Obsidian lists goes through the Vault API, so that an open editor follows and the user's choice of trash
 * holds. That list trails the disk in both directions, so the disk decides what exists. Any other file, new or with
 * a decomposed name, is written in one atomic step, which `Vault.create` does not promise.
 */
export function obsidianWriter({ vault, fileManager }: App, vaultFolder: VaultFolder): VaultWriter {
  const onDisk = nodeWriter(vaultFolder);
  const listed = (file: string): TFile | null => {
    assertPresent(vaultFolder);
    return statFile(vaultFolder, file) ? vault.getFileByPath(`${FOLDER}/${file}`) : null;
  };
  return {
    async update(file, change) {
      const known = listed(file);
      if (!known) return onDisk.update(file, change);
      // `process` writes even an unchanged text, which would wake every sync tool.
      const before = readFile(vaultFolder, file);
      const after = change(before);
      if (after === undefined || after === before) return;
      await vault.process(known, (text) => (text === before ? after : (change(text) ?? text)));
    },
    async trash(file) {
      // Obsidian's own trash may be a folder of the vault, where git would find what `.gitignore` kept from it.
      const known = /^(?:raw|prompts)\//.test(file) ? null : listed(file);
      await (known ? fileManager.trashFile(known) : onDisk.trash(file));
    },
  };
}
