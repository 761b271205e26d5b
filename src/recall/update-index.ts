import fs from 'node:fs';
import path from 'node:path';
import { namesIn, writeAtomically } from '../machine/files';
import { withLock } from '../machine/lock';
import { pacer } from '../machine/pace';
import { isKey, normalKey, readProjects } from '../notes/projects';
import { readEntry, type ReadFile } from '../notes/read-entry';
import { codeOf } from '../text/errors';
import { absolute, assertPresent, type VaultFolder } from '../vault/folder';
import { isMarkdown, stampOf, type FileEntry, type Listing } from '../vault/listing';
import { jsonBlock, packBlocks } from './index/blocks';
import { buildSegment } from './index/build-segment';
import { findChanges } from './index/changes';
import { planUpdate, SEGMENT_NOTES } from './index/plan';
import { INDEX_FORMAT, type Manifest, type Range } from './index/format';
import { closeStore, discardStore, indexFolder, MANIFEST, openStore, type Store } from './index/store';

/** A first build of a very large vault is worth waiting for. */
const PATIENCE_MS = 600_000;

export interface UpdateOptions {
  /** The files and folders that may have changed, relative to Casebook's folder. Without it, all are compared. */
  changed?: string[];
  /** Reads every note again. */
  rebuild?: boolean;
  /** With more notes than this to read, nothing is done and the report says `deferred`. */
  maxNotes?: number;
  /** For a caller that has listed the notes a moment ago. */
  listing?: Listing;
  /** For a caller that has parsed the notes already. */
  read?: (file: FileEntry) => ReadFile;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface IndexReport {
  /** Notes in the vault, whether they are served or not. */
  notes: number;
  /** Notes that this update read. */
  read: number;
  deferred?: boolean;
  /** The caller's `listing` was out of date, so the notes were listed again. */
  overtaken?: boolean;
}

function resolveProjects(vaultFolder: VaultFolder, ranges: Range[]): Pick<Manifest, 'owners' | 'hubs'> {
  const hubFiles = namesIn(absolute(vaultFolder, 'projects')).map((name) => `projects/${name}`);
  const hubs = ['projects', ...hubFiles.filter(isMarkdown)].map((file) => stampOf(vaultFolder, file));
  const projects = readProjects(vaultFolder);
  const names = new Set(ranges.flatMap(({ project, learnedIn }) => project ?? learnedIn ?? []));
  const owners = [...names].sort().map((name): Manifest['owners'][number] => {
    const { keys = isKey(name) ? [normalKey(name)] : [], confidential = false } = projects.find(name) ?? {};
    return [name, { keys, confidential }];
  });
  return { owners, hubs };
}

async function update(
  vaultFolder: VaultFolder,
  store: Store | undefined,
  options: UpdateOptions,
): Promise<IndexReport> {
  const { changed, maxNotes = Infinity, read = (file) => readEntry(vaultFolder, file), signal, onProgress } = options;
  const folder = indexFolder(vaultFolder);
  const { folders, overtaken, ...changes } = await findChanges(vaultFolder, store, changed, options.listing);
  const { kept, toRead, notes: total } = planUpdate(store?.segments ?? [], changes, maxNotes);
  if (toRead.length > maxNotes) return { notes: total, read: 0, deferred: true };

  const pace = pacer();
  const segments = kept.map(({ segment, dropped }) => ({ name: segment.name, dropped }));
  const ranges = kept.map(({ segment }) => segment.header.ranges);
  for (let done = 0; done < toRead.length;) {
    const notes: ReadFile[] = [];
    for (const file of toRead.slice(done, done + SEGMENT_NOTES)) {
      signal?.throwIfAborted();
      notes.push(read(file));
      done++;
      onProgress?.(done, toRead.length);
      await pace();
    }
    const built = await buildSegment(notes);
    const name = `${Math.random().toString(36).slice(2)}.segment`;
    writeAtomically(path.join(folder, name), built.bytes);
    segments.push({ name, dropped: [] });
    ranges.push(built.ranges);
  }

  // Notes that vanished because their drive did are not deletions.
  assertPresent(vaultFolder);
  const manifest = {
    format: INDEX_FORMAT,
    root: vaultFolder.root,
    segments,
    folders,
    ...resolveProjects(vaultFolder, ranges.flat()),
  };
  if (JSON.stringify(manifest) !== JSON.stringify(store?.manifest)) {
    writeAtomically(path.join(folder, MANIFEST), await packBlocks([jsonBlock(manifest satisfies Manifest)]));
    removeAllBut(folder, [MANIFEST, ...segments.map(({ name }) => name)]);
  }
  return { notes: total, read: toRead.length, overtaken };
}

function removeAllBut(folder: string, names: string[]): void {
  for (const name of namesIn(folder).filter((present) => !names.includes(present))) {
    try {
      fs.rmSync(path.join(folder, name));
    } catch {
      // Windows may refuse while a reader has it open. The next update tries again.
    }
  }
}

/** Brings the index in line with the notes. The manifest is written last, so a crash leaves the old index whole. */
export async function updateIndex(vaultFolder: VaultFolder, options: UpdateOptions = {}): Promise<IndexReport> {
  assertPresent(vaultFolder);
  const work = async (): Promise<IndexReport> => {
    const store = options.rebuild ? undefined : openStore(vaultFolder);
    try {
      return await update(vaultFolder, store, options);
    } catch (error) {
      if (codeOf(error) !== 'index-damaged') throw error;
      discardStore(vaultFolder);
      return await update(vaultFolder, undefined, options);
    } finally {
      if (store) closeStore(store);
    }
  };
  return withLock(vaultFolder.machine, 'index', work, PATIENCE_MS);
}
