// Paths are joined by hand here, because the tidying that `absolute` does is a third of the time of a listing.
import fs from 'node:fs';
import { ifPresent } from '../machine/files';
import { pacer } from '../machine/pace';
import { absolute, type VaultFolder } from './folder';

export interface FileEntry {
  path: string;
  size: number;
  modified: number;
}

/** A file or folder and its time, which is 0 while it is missing. */
export type PathTime = [path: string, modified: number];

/** The notes at one moment, with the times that their folders had before they were listed. */
export interface Listing {
  files: FileEntry[];
  folders: PathTime[];
}

export const timeOf = (vaultFolder: VaultFolder, file: string): PathTime => [
  file,
  ifPresent(() => fs.statSync(absolute(vaultFolder, file), { throwIfNoEntry: false }))?.mtimeMs ?? 0,
];

/** Undefined for anything but a file. */
export function statFile({ root }: VaultFolder, path: string): FileEntry | undefined {
  const stats = ifPresent(() => fs.statSync(`${root}/${path}`, { throwIfNoEntry: false }));
  return stats?.isFile() ? { path, size: stats.size, modified: stats.mtimeMs } : undefined;
}

export const isUnchanged = (before: Omit<FileEntry, 'path'> | undefined, now: FileEntry | undefined): boolean =>
  before?.size === now?.size && before?.modified === now?.modified;

/**
 * Every file below `folder`, except hidden ones, which Obsidian does not show either. A folder for which `onFolder`
 * returns false is left out.
 */
export async function listFiles(
  vaultFolder: VaultFolder,
  folder: string,
  onFolder?: (folder: string) => unknown,
): Promise<FileEntry[]> {
  const pace = pacer();
  const files: FileEntry[] = [];
  const folders = [folder];
  for (const parent of folders) {
    if (onFolder?.(parent) === false) continue;
    for (const entry of ifPresent(() => fs.readdirSync(`${vaultFolder.root}/${parent}`, { withFileTypes: true })) ??
      []) {
      if (entry.name.startsWith('.')) continue;
      const path = `${parent}/${entry.name}`;
      const file = entry.isDirectory() ? void folders.push(path) : statFile(vaultFolder, path);
      if (file) files.push(file);
      const pause = pace();
      if (pause) await pause;
    }
  }
  return files;
}

export const isMarkdown = (path: string): boolean => /\.md$/i.test(path);

export async function listNotes(vaultFolder: VaultFolder): Promise<Listing> {
  const folders: PathTime[] = [];
  const files = await listFiles(vaultFolder, 'notes', (folder) => folders.push(timeOf(vaultFolder, folder)));
  return { files: files.filter(({ path }) => isMarkdown(path)), folders };
}
