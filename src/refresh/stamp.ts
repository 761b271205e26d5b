import { namesIn } from '../machine/files';
import { quickHash } from '../notes/quick-hash';
import { closeStore, openStore } from '../recall/index/store';
import { localDay } from '../text/dates';
import type { VaultFolder } from '../vault/folder';
import { isMarkdown, listFiles, listNotes, statFile, timeOf, type FileEntry, type Listing } from '../vault/listing';

/** Differs when a file has another path, size or time. The order of the files makes no difference. */
export const sumOfFiles = (files: FileEntry[]): number =>
  files.reduce(
    (sum, { path, size, modified }) => sum + quickHash(path, Math.imul(size, 0x9e3779b1) ^ (modified * 1000)),
    0,
  );

/** The digests and hubs. */
export async function listPages(vaultFolder: VaultFolder): Promise<Listing> {
  const folders: Listing['folders'] = [];
  const files = [
    ...(await listFiles(vaultFolder, 'projects', (folder) => folders.push(timeOf(vaultFolder, folder)))),
    ...(await listFiles(vaultFolder, 'topics')),
    ...namesIn(vaultFolder.root).flatMap((name) => (isMarkdown(name) && statFile(vaultFolder, name)) || []),
  ];
  return { files, folders };
}

/**
 * Differs whenever a refresh may have work to do: a note, hub or digest has another size or time, or a new day has begun.
 * It starts with the day.
 */
export function stampOf(notes: Listing, pages: Listing): string {
  const folders = quickHash([...notes.folders, ...pages.folders].join());
  return `${localDay()} ${folders + sumOfFiles(notes.files) + sumOfFiles(pages.files)}`;
}

/** The stamp of the last refresh. It is kept in the index, so it is lost with the index. */
export function storedStamp(vaultFolder: VaultFolder): string | undefined {
  const store = openStore(vaultFolder);
  if (store) closeStore(store);
  return store?.manifest.stamp;
}

/** Whether the digests, hubs and index match the notes as they are now. */
export const isRefreshed = async (vaultFolder: VaultFolder): Promise<boolean> =>
  stampOf(await listNotes(vaultFolder), await listPages(vaultFolder)) === storedStamp(vaultFolder);
