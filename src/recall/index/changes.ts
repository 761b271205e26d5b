import fs from 'node:fs';
import { ifPresent } from '../../machine/files';
import { pacer } from '../../machine/pace';
import { absolute, type VaultFolder } from '../../vault/folder';
import {
  isMarkdown,
  isUnchanged,
  listNotes,
  stampOf,
  statFile,
  type FileEntry,
  type Listing,
} from '../../vault/listing';
import { entryIn, keyOf } from './format';
import type { Segment } from './segment';
import type { Store } from './store';

const NOTES = 'notes';

/** How the notes on disk differ from the index. */
export interface Changes {
  /** New and edited notes. */
  toRead: FileEntry[];
  /** For each segment, its entries that are out of date, those dropped earlier included. */
  dropped: Set<number>[];
}

const droppedIn = (segments: Segment[]): Set<number>[] => segments.map(({ dropped }) => new Set(dropped));

/** Compares every note's size and time, and reads none. */
async function allChanges(segments: Segment[], files: FileEntry[]): Promise<Changes> {
  const pace = pacer();
  const unindexed = new Map(files.map((file) => [file.path, file]));
  const dropped = droppedIn(segments);
  for (const [number, segment] of segments.entries()) {
    await pace();
    for (const [entry, indexed] of segment.files().entries()) {
      const pause = pace();
      if (pause) await pause;
      if (dropped[number]!.has(entry)) continue;
      if (isUnchanged(indexed, unindexed.get(indexed.path))) unindexed.delete(indexed.path);
      else dropped[number]!.add(entry);
    }
  }
  return { toRead: [...unindexed.values()], dropped };
}

/**
 * Looks at the given notes alone. Undefined when one was reported under a second spelling of an indexed path: only a
 * listing can tell whether the disk holds one file or two.
 */
async function changesAt(vaultFolder: VaultFolder, segments: Segment[], paths: string[]): Promise<Changes | undefined> {
  const pace = pacer();
  const changes: Changes = { toRead: [], dropped: droppedIn(segments) };
  for (const path of new Set(paths)) {
    let unindexed = statFile(vaultFolder, path);
    for (const [number, segment] of segments.entries()) {
      for (const entry of segment.postings(keyOf('path', path)).map(entryIn)) {
        if (changes.dropped[number]!.has(entry)) continue;
        const indexed = segment.record(entry);
        if (indexed.path !== path) return undefined;
        if (isUnchanged(indexed, unindexed)) unindexed = undefined;
        else changes.dropped[number]!.add(entry);
      }
    }
    if (unindexed) changes.toRead.push(unindexed);
    await pace();
  }
  return changes;
}

/** Undefined when a note has come, gone or changed since the listing, which another process may have indexed already. */
async function changesIn(
  vaultFolder: VaultFolder,
  segments: Segment[],
  { files, folders }: Listing,
): Promise<Changes | undefined> {
  if (folders.some(([folder, modified]) => stampOf(vaultFolder, folder)[1] !== modified)) return undefined;
  const pace = pacer();
  const changes = await allChanges(segments, files);
  for (const file of segments.length > 0 ? changes.toRead : []) {
    if (!isUnchanged(file, statFile(vaultFolder, file.path))) return undefined;
    await pace();
  }
  return changes;
}

/** With `changed`, only those notes are looked at, unless a folder is among them. */
export async function findChanges(
  vaultFolder: VaultFolder,
  store?: Store,
  changed?: string[],
  listing?: Listing,
): Promise<Changes & Pick<Listing, 'folders'> & { overtaken?: boolean }> {
  const paths = changed?.filter((file) => file.split('/')[0] === NOTES && !file.includes('/.'));
  const folders = new Map(store?.manifest.folders);
  const isFolder = (file: string): boolean =>
    folders.has(file) || (ifPresent(() => fs.statSync(absolute(vaultFolder, file)))?.isDirectory() ?? false);
  if (store && paths && !paths.some(isFolder)) {
    const changes = await changesAt(vaultFolder, store.segments, paths.filter(isMarkdown));
    // The folders keep their old times: the caller vouches for these notes, not for their neighbours.
    if (changes) return { ...changes, folders: [...folders] };
  }
  const segments = store?.segments ?? [];
  const changes = listing && (await changesIn(vaultFolder, segments, listing));
  if (changes) return { ...changes, folders: listing.folders };
  const listed = await listNotes(vaultFolder);
  return { ...(await allChanges(segments, listed.files)), folders: listed.folders, overtaken: listing && true };
}
