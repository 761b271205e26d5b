import { normalizePath } from 'obsidian';
import { FOLDER } from '../../vault/folder';

/** Obsidian's name for a file of Casebook's folder. */
export const inVault = (file: string): string => normalizePath(`${FOLDER}/${file}`);

/** The core's name for one of Obsidian's files; undefined outside Casebook's folder. */
export const inVaultFolder = (path: string): string | undefined =>
  path.startsWith(`${FOLDER}/`) ? path.slice(FOLDER.length + 1) : undefined;
