import fs from 'node:fs';
import path from 'node:path';
import { namesIn, writeAtomically } from '../machine/files';
import { withLock } from '../machine/lock';
import { pacer } from '../machine/pace';
import { isKey, normalKey, readProjects } from '../notes/projects';
import { readNote } from '../notes/read-note';
import { codeOf, messageOf } from '../text/errors';
import { redact } from '../text/redact';
import { absolute, assertPresent, readFile, type Book } from '../vault/book';
import { isMarkdown, type FileEntry } from '../vault/listing';
import { jsonBlock, packBlocks } from './index/blocks';
import { buildSegment, type ReadNote } from './index/build-segment';
import { allChanges, changesAt, NOTES, type Changes } from './index/changes';
import { INDEX_FORMAT, type Manifest, type Range, type Stamp } from './index/format';
import type { Segment } from './index/segment';
import { closeStore, discardStore, indexFolder, MANIFEST, openStore, stampOf, type Store } from './index/store';

/** Bounds the memory of a build. */
const SEGMENT_NOTES = 25_000;
/** A segment is folded into the new one while it is at most this many times as large, which keeps their number low. */
const FOLD_RATIO = 4;
/** A first build of a very large vault is worth waiting for. */
const PATIENCE_MS = 600_000;

export interface UpdateOptions {
  /** The files and folders that may have changed, relative to Casebook's folder. Without it, all are compared. */
  changed?: string[];
  /** Reads every note again. */
  rebuild?: boolean;
  /** With more notes than this to read, nothing is done and the report says `deferred`. */
  maxNotes?: number;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface IndexReport {
  /** Notes in the index, whether they are served or not. */
  notes: number;
  /** Notes that this update read. */
  read: number;
  deferred?: boolean;
}

function read(book: Book, file: FileEntry): ReadNote {
  try {
    const markdown = readFile(book, file.path);
    const lesson = markdown === undefined ? undefined : readNote(file.path, markdown);
    return lesson?.status === 'active' ? { file, lesson } : { file };
  } catch (error) {
    return { file: { ...file, withheld: redact(messageOf(error)) } };
  }
}

async function findChanges(book: Book, store?: Store, changed?: string[]): Promise<Changes & { folders: Stamp[] }> {
  const visible = changed?.filter((file) => file.split('/')[0] === NOTES && !file.includes('/.'));
  const folders = new Map(store?.manifest.folders);
  const isFolder = (file: string): boolean =>
    folders.has(file) || (fs.statSync(absolute(book, file), { throwIfNoEntry: false })?.isDirectory() ?? false);
  if (store && visible && !visible.some(isFolder)) {
    const changes = await changesAt(book, store.segments, visible.filter(isMarkdown));
    // The folders keep their old times: the caller vouches for these notes, not for their neighbours.
    if (changes) return { ...changes, folders: [...folders] };
  }
  const listed: Stamp[] = [];
  const changes = await allChanges(book, store?.segments ?? [], (folder) => listed.push(stampOf(book, folder)));
  return { ...changes, folders: listed };
}

/** Moves the notes of small or mostly outdated segments to `toRead`, and returns the segments that stay. */
function fold(segments: Segment[], changes: Changes, maxNotes: number): { segment: Segment; dropped: number[] }[] {
  const sized = segments.map((segment, number) => {
    const dropped = changes.dropped[number]!;
    return { segment, dropped, live: segment.header.entries - dropped.size };
  });
  return sized
    .sort((a, b) => a.live - b.live)
    .flatMap(({ segment, dropped, live }) => {
      const isSmall = live <= changes.toRead.length * FOLD_RATIO && live < SEGMENT_NOTES / 2;
      const isWorthIt = (isSmall || live < dropped.size) && changes.toRead.length + live <= maxNotes;
      if (!isWorthIt) return { segment, dropped: [...dropped] };
      changes.toRead = changes.toRead.concat(segment.files().filter((_, entry) => !dropped.has(entry)));
      return [];
    });
}

function resolveProjects(book: Book, ranges: Range[]): Pick<Manifest, 'owners' | 'hubs'> {
  const hubFiles = namesIn(absolute(book, 'projects')).map((name) => `projects/${name}`);
  const hubs = ['projects', ...hubFiles.filter(isMarkdown)].map((file) => stampOf(book, file));
  const projects = readProjects(book);
  const names = new Set(ranges.flatMap(({ project, learnedIn }) => project ?? learnedIn ?? []));
  const owners = [...names].sort().map((name): Manifest['owners'][number] => {
    const { keys = isKey(name) ? [normalKey(name)] : [], confidential = false } = projects.find(name) ?? {};
    return [name, { keys, confidential }];
  });
  return { owners, hubs };
}

async function update(book: Book, store: Store | undefined, options: UpdateOptions): Promise<IndexReport> {
  const { changed, maxNotes = Infinity, signal, onProgress } = options;
  const folder = indexFolder(book);
  const changes = await findChanges(book, store, changed);
  const count = (kept: ReturnType<typeof fold>): number =>
    kept.reduce((total, { segment, dropped }) => total + segment.header.entries - dropped.length, 0);
  const kept = fold(store?.segments ?? [], changes, maxNotes);
  const { toRead, folders } = changes;
  if (toRead.length > maxNotes) return { notes: count(kept), read: 0, deferred: true };

  const pace = pacer();
  const segments = kept.map(({ segment, dropped }) => ({ name: segment.name, dropped }));
  const ranges = kept.map(({ segment }) => segment.header.ranges);
  for (let done = 0; done < toRead.length;) {
    const notes: ReadNote[] = [];
    for (const file of toRead.slice(done, done + SEGMENT_NOTES)) {
      signal?.throwIfAborted();
      notes.push(read(book, file));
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
  assertPresent(book);
  const manifest = {
    format: INDEX_FORMAT,
    root: book.root,
    segments,
    folders,
    ...resolveProjects(book, ranges.flat()),
  };
  if (JSON.stringify(manifest) !== JSON.stringify(store?.manifest)) {
    writeAtomically(path.join(folder, MANIFEST), await packBlocks([jsonBlock(manifest satisfies Manifest)]));
    removeAllBut(folder, [MANIFEST, ...segments.map(({ name }) => name)]);
  }
  return { notes: count(kept) + toRead.length, read: toRead.length };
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
export async function updateIndex(book: Book, options: UpdateOptions = {}): Promise<IndexReport> {
  assertPresent(book);
  const work = async (): Promise<IndexReport> => {
    const store = options.rebuild ? undefined : openStore(book);
    try {
      return await update(book, store, options);
    } catch (error) {
      if (codeOf(error) !== 'index-damaged') throw error;
      discardStore(book);
      return await update(book, undefined, options);
    } finally {
      if (store) closeStore(store);
    }
  };
  return withLock(book.machine, 'index', work, PATIENCE_MS);
}
