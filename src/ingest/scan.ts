import { captureTranscripts } from '../capture/capture';
import { openSliceContext } from '../capture/captured';
import { isExcluded } from '../capture/privacy/exclusions';
import type { SliceContext } from '../capture/slice/slicer';
import { pacer } from '../machine/pace';
import { absolute, type VaultFolder } from '../vault/folder';
import { withProperties } from '../vault/frontmatter';
import { isUnchanged, listFiles, statFile, type FileEntry } from '../vault/listing';
import type { WritableVaultFolder } from '../vault/writer';
import { isZip } from './export-zip';
import { areMemoriesTaken, readRawCache, withFormerHashes, writeRawCache, type ScannedFile } from './raw/cache';
import { importZips } from './raw/import-zips';
import { readWhenQuiet, type QuietOptions } from './raw/read-when-quiet';
import { isTranscriptPart } from './read-file';
import type { SourceEntry } from './source';

export { loadSource } from './raw/load-source';
export type { SourceEntry } from './source';

export interface Scan {
  sources: SourceEntry[];
  /** Wholly or in part, as each reason says. */
  unreadable: { path: string; code: string; reason: string }[];
  /** Files that are still being copied or edited. */
  waiting: string[];
  /** How long until the first of those may be quiet. */
  readyInMs?: number;
  /** Dropped files that hold a secret. It is never sent or copied, but it is still in the file. */
  secrets: string[];
  /** Dropped files of another memory tool; empty once they have all been taken. */
  memories: FileEntry[];
}

export interface ScanOptions extends QuietOptions {
  /** Adds missing properties to dropped Markdown, and imports dropped transcripts and zips. Without it nothing is written. */
  complete?: boolean;
}

/** Casebook's own addition must not make the file look edited. A file that cannot be written is used as it is. */
async function completed(
  vaultFolder: WritableVaultFolder,
  { missing = {}, ...file }: ScannedFile,
): Promise<ScannedFile> {
  let written = false;
  const add = (text?: string): string | undefined => {
    written = text !== undefined && isUnchanged(file, statFile(vaultFolder, file.path));
    return written ? withProperties(text ?? '', missing) : undefined;
  };
  await vaultFolder.writer.update(file.path, add).catch(() => (written = false));
  return written ? { ...file, ...statFile(vaultFolder, file.path) } : file;
}

/** A transcript is sliced as a captured session is, so that a transcript and its session, or a fork of it, are never both paid for. */
async function importDropped(
  vaultFolder: WritableVaultFolder,
  files: ScannedFile[],
  signal?: AbortSignal,
): Promise<void> {
  const uncut = files.filter((file) => file.uncut);
  const zips = uncut.filter(({ path }) => isZip(path));
  if (zips.length > 0)
    await importZips(
      vaultFolder,
      zips,
      files.flatMap(({ sources }) => sources),
      signal,
    );
  await captureTranscripts(
    vaultFolder,
    uncut.filter(({ path }) => !isZip(path)).map(({ path }) => absolute(vaultFolder, path)),
    { arrival: 'imported', signal },
  );
  signal?.throwIfAborted();
  await writeRawCache(
    vaultFolder,
    files.map((file) => (file.uncut ? { ...file, uncut: undefined, sources: [] } : file)),
  );
}

function summarise(vaultFolder: VaultFolder, files: ScannedFile[], waits: Map<string, number>): Scan {
  const ready = files.filter(({ path }) => !waits.has(path));
  const memories = ready.flatMap(({ path, size, modified, holdsMemories }) =>
    holdsMemories ? { path, size, modified } : [],
  );
  return {
    sources: ready.flatMap(({ sources }) => sources).filter(({ cwd }) => !cwd || !isExcluded(vaultFolder.machine, cwd)),
    unreadable: ready.flatMap(({ path, doubt, code = 'partly-read', problem: reason = doubt }) =>
      reason ? { path, code, reason } : [],
    ),
    waiting: [...waits.keys()],
    readyInMs: [...waits.values()].sort((a, b) => a - b)[0],
    secrets: ready.flatMap(({ path, holdsSecret }) => (holdsSecret ? path : [])),
    memories: areMemoriesTaken(vaultFolder, memories) ? [] : memories,
  };
}

/** Lists the sources under `raw/`. Only a file that is new or has changed is read. */
export async function scanRaw(vaultFolder: WritableVaultFolder, options: ScanOptions = {}): Promise<Scan> {
  const { complete, signal } = options;
  const { files: cached, outdated } = await readRawCache(vaultFolder);
  const listed = (await listFiles(vaultFolder, 'raw')).filter(
    ({ path }) => !isTranscriptPart(absolute(vaultFolder, path)),
  );
  const files: ScannedFile[] = [];
  const waits = new Map<string, number>();
  let context: Promise<SliceContext> | undefined;
  const reading = { ...options, sliceContext: () => (context ??= openSliceContext(vaultFolder)) };
  const pace = pacer();
  for (const file of listed.sort((a, b) => (a.path < b.path ? -1 : 1))) {
    signal?.throwIfAborted();
    await pace();
    const earlier = cached.get(file.path);
    const read =
      earlier && isUnchanged(earlier, file) ? earlier : await readWhenQuiet(vaultFolder, file, earlier, reading);
    if (typeof read === 'number') {
      waits.set(file.path, Math.ceil(read));
      if (earlier) files.push(earlier.uncut ? { ...earlier, uncut: undefined } : earlier);
    } else {
      const scanned = withFormerHashes(read, outdated.get(file.path));
      files.push(complete && scanned.missing ? await completed(vaultFolder, scanned) : scanned);
    }
  }
  if (complete && files.some(({ uncut }) => uncut)) {
    await importDropped(vaultFolder, files, signal);
    return scanRaw(vaultFolder, { ...options, complete: false });
  }
  if (files.length !== cached.size || files.some((file) => cached.get(file.path) !== file)) {
    await writeRawCache(vaultFolder, files);
  }
  return summarise(vaultFolder, files, waits);
}
