import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { captureTranscripts } from '../capture/capture';
import { isExcluded } from '../capture/exclusions';
import { pacer } from '../machine/pace';
import { codeOf, messageOf } from '../text/errors';
import { redact } from '../text/redact';
import { absolute, type Book } from '../vault/book';
import { withProperties } from '../vault/frontmatter';
import { isMarkdown, isUnchanged, listFiles, statFile, type FileEntry } from '../vault/listing';
import type { WritableBook } from '../vault/writer';
import { areMemoriesTaken, readRawCache, writeRawCache, type ScannedFile } from './raw-cache';
import { rawParts } from './raw-file';
import { isTranscriptPart } from './read-file';
import { charactersOf, type SourceEntry } from './source';

export { loadSource } from './load-source';
export type { SourceEntry } from './source';

export interface Scan {
  sources: SourceEntry[];
  unreadable: { path: string; reason: string }[];
  /** Files that are still being copied or edited. */
  waiting: string[];
  /** How long until the first of those may be quiet. */
  readyInMs?: number;
  /** Dropped files that hold a secret. It is never sent or copied, but it is still in the file. */
  secrets: string[];
  /** Dropped files of another memory tool; empty once they have all been taken. */
  memories: FileEntry[];
}

export interface ScanOptions {
  /** The user asked for this run, so only a file that is changing at this moment is waited for. */
  explicit?: boolean;
  /** Adds missing properties to dropped Markdown, and slices dropped transcripts. Without it nothing is written. */
  complete?: boolean;
  signal?: AbortSignal;
}

/** How long a new file must stay as it is before its copy counts as finished, unasked and when the user asks. */
const COPY_MS = 3000;
const EXPLICIT_COPY_MS = 500;

/** A file from the future comes from a machine with another clock, and is not being written now. */
const ageOf = ({ modified }: FileEntry): number => Math.abs(Date.now() - modified);

/** A copied note is written in a moment. One that changed well after it was made is being typed where it lies. */
function isBeingTyped(book: Book, { path, modified }: FileEntry): boolean {
  const made = isMarkdown(path) && fs.statSync(absolute(book, path), { throwIfNoEntry: false })?.birthtimeMs;
  return Boolean(made) && modified - Number(made) > COPY_MS;
}

async function readFileEntry(book: Book, file: FileEntry, signal?: AbortSignal): Promise<ScannedFile> {
  const scanned: ScannedFile = { ...file, sources: [] };
  const pace = pacer();
  try {
    for await (const { source, memories, missing = {}, holdsSecret, isTranscript } of rawParts(book, file)) {
      if (source) {
        const { turns, ...entry } = source;
        scanned.sources.push({ ...entry, characters: charactersOf(turns) });
      }
      if (memories) scanned.holdsMemories = true;
      if (isTranscript) scanned.uncut = true;
      if (holdsSecret) scanned.holdsSecret = true;
      if (Object.keys(missing).length > 0) scanned.missing = missing;
      signal?.throwIfAborted();
      await pace();
    }
  } catch (error) {
    signal?.throwIfAborted();
    scanned.problem = redact(messageOf(error));
    // A lock or a permission can pass without the file changing, so a system's error is not remembered.
    if (/^E[A-Z]+$/.test(codeOf(error) ?? '')) scanned.modified = 0;
  }
  return scanned;
}

/** The file's contents, or the milliseconds to wait for it. */
async function readWhenQuiet(
  book: Book,
  file: FileEntry,
  earlier: ScannedFile | undefined,
  { explicit, signal }: ScanOptions,
): Promise<ScannedFile | number> {
  const isEdited = earlier !== undefined && earlier.problem === undefined && !file.path.endsWith('.json');
  const quietMs = isEdited || isBeingTyped(book, file) ? book.machine.config.quietMinutes * 60_000 : COPY_MS;
  const remaining = explicit ? 0 : quietMs - ageOf(file);
  // Markdown is read even so, because it may be a slice.
  if (remaining > 0 && !isMarkdown(file.path)) return remaining;

  const scanned = await readFileEntry(book, file, signal);
  const [source] = scanned.sources;
  // A new slice was written in one step, and a file whose turns are as before has nothing half typed in it.
  const isWhole = isEdited ? source?.hash === earlier.sources[0]?.hash : source?.arrival !== 'dropped';
  if (source && isWhole && isMarkdown(file.path)) return scanned;
  if (remaining > 0) return remaining;
  if (ageOf(file) < EXPLICIT_COPY_MS) await sleep(EXPLICIT_COPY_MS - ageOf(file));
  return isUnchanged(file, statFile(book, file.path)) ? scanned : COPY_MS;
}

/** Casebook's own addition must not make the file look edited. A file that cannot be written is used as it is. */
async function completed(book: WritableBook, { missing = {}, ...file }: ScannedFile): Promise<ScannedFile> {
  let written = false;
  const add = (text?: string): string | undefined => {
    written = text !== undefined && isUnchanged(file, statFile(book, file.path));
    return written ? withProperties(text ?? '', missing) : undefined;
  };
  await book.writer.update(file.path, add).catch(() => (written = false));
  return written ? { ...file, ...statFile(book, file.path) } : file;
}

/** As a captured session is, so that a transcript and its session, or a fork of it, are never both paid for. */
async function sliceTranscripts(book: WritableBook, files: ScannedFile[], signal?: AbortSignal): Promise<void> {
  const uncut = files.filter((file) => file.uncut);
  await captureTranscripts(
    book,
    uncut.map(({ path }) => absolute(book, path)),
    { arrival: 'imported', signal },
  );
  signal?.throwIfAborted();
  writeRawCache(
    book,
    files.map((file) => (file.uncut ? { ...file, uncut: undefined, sources: [] } : file)),
  );
}

function summarise(book: Book, files: ScannedFile[], waits: Map<string, number>): Scan {
  const ready = files.filter(({ path }) => !waits.has(path));
  const memories = ready.flatMap(({ path, size, modified, holdsMemories }) =>
    holdsMemories ? { path, size, modified } : [],
  );
  return {
    sources: ready.flatMap(({ sources }) => sources).filter(({ cwd }) => !cwd || !isExcluded(book.machine, cwd)),
    unreadable: ready.flatMap(({ path, problem }) => (problem ? { path, reason: problem } : [])),
    waiting: [...waits.keys()],
    readyInMs: [...waits.values()].sort((a, b) => a - b)[0],
    secrets: ready.flatMap(({ path, holdsSecret }) => (holdsSecret ? path : [])),
    memories: areMemoriesTaken(book, memories) ? [] : memories,
  };
}

/** Lists the sources under `raw/`. Only a file that is new or has changed is read. */
export async function scanRaw(book: WritableBook, options: ScanOptions = {}): Promise<Scan> {
  const { complete, signal } = options;
  const cached = readRawCache(book);
  const listed = (await listFiles(book, 'raw')).filter(({ path }) => !isTranscriptPart(absolute(book, path)));
  const files: ScannedFile[] = [];
  const waits = new Map<string, number>();
  const pace = pacer();
  for (const file of listed.sort((a, b) => (a.path < b.path ? -1 : 1))) {
    signal?.throwIfAborted();
    await pace();
    const earlier = cached.get(file.path);
    const read = earlier && isUnchanged(earlier, file) ? earlier : await readWhenQuiet(book, file, earlier, options);
    if (typeof read === 'number') {
      waits.set(file.path, Math.ceil(read));
      if (earlier) files.push(earlier.uncut ? { ...earlier, uncut: undefined } : earlier);
    } else files.push(complete && read.missing ? await completed(book, read) : read);
  }
  if (complete && files.some(({ uncut }) => uncut)) {
    await sliceTranscripts(book, files, signal);
    return scanRaw(book, { ...options, complete: false });
  }
  if (files.length !== cached.size || files.some((file) => cached.get(file.path) !== file)) writeRawCache(book, files);
  return summarise(book, files, waits);
}
