// iCloud frees space by leaving `.Name.md.icloud` in place of a file. Such a file is absent, but not deleted.
import path from 'node:path';
import type { VaultFolder } from './folder';
import { statFile } from './listing';

/** The name of the file that a placeholder stands for; undefined for any other name. */
export const evictedName = (name: string): string | undefined => /^\.(.+)\.icloud$/.exec(name)?.[1];

export const isEvicted = (vaultFolder: VaultFolder, file: string): boolean =>
  statFile(vaultFolder, `${path.posix.dirname(file)}/.${path.posix.basename(file)}.icloud`) !== undefined &&
  !statFile(vaultFolder, file);

export const EVICTED = 'iCloud has removed it from this machine. In Finder, choose "Keep Downloaded" for the vault.';
