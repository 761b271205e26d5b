import { namesIn } from '../machine/files';
import { quickHash } from '../notes/quick-hash';
import { closeStore, openStore } from '../recall/index/store';
import { localDay } from '../text/dates';
import type { VaultFolder } from '../vault/folder';
import { isMarkdown, listFiles, listNotes, statFile, timeOf, type FileEntry, type Listing } from '../vault/listing';

/** Differs when a file has another path, size or time. The order of the files makes no difference. */
export const sumOfFiles = (files: FileEntry[]): number =>
  files.reduce((sum, { path, size, modified }) => sum + quickHash(`${path} ${size} ${modified}`), 0);

/**
 * Differs whenever a refresh may have work to do: a note, hub or digest has another size or time, or a new day has begun.
 * It starts with the day, and reads no file.
 */
export async function stampOf(vaultFolder: VaultFolder, notes: Listing): Promise<string> {
  const folders = [...notes.folders];
  const files = notes.files.concat(
    await listFiles(vaultFolder, 'projects', (folder) => folders.push(timeOf(vaultFolder, folder))),
    await listFiles(vaultFolder, 'topics'),
    namesIn(vaultFolder.root).flatMap((name) => (isMarkdown(name) && statFile(vaultFolder, name)) || []),
  );
  return `${localDay()} ${quickHash(folders.join()) + sumOfFiles(files)}`;
}

/** The stamp of the last refresh. It is kept in the index, so it is lost with the index. */
export function storedStamp(vaultFolder: VaultFolder): string | undefined {
  const store = openStore(vaultFolder);
  if (store) closeStore(store);
  return store?.manifest.stamp;
}

/** Whether the digests, hubs and index match the notes as they are now. */
export const isRefreshed = async (vaultFolder: VaultFolder): Promise<boolean> =>
  (await stampOf(vaultFolder, await listNotes(vaultFolder))) === storedStamp(vaultFolder);
