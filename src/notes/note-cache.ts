import fs from 'node:fs';
import { appendLine, ifPresent, lineAround, parseJson } from '../machine/files';
import { statePath } from '../machine/machine';
import { pacer } from '../machine/pace';
import { contentHash } from '../text/hash';
import type { VaultFolder } from '../vault/folder';
import type { ReadFile } from './read-entry';

/** Raise it whenever `readEntry` would give another result for the same file. */
export const CACHE_FORMAT = 4;
const LINES_PER_WRITE = 200;
/** The log is written afresh once it has this many outdated lines, beyond one for every two current ones. */
const SLACK_LINES = 1000;
const NEWLINE = 0x0a;
/** About two thousand notes, which take a fifth of a second to load and tend. */
const LARGE_BYTES = 3_000_000;

export type CacheLine = ReadFile | { path: string; gone: true };

/** Where this machine keeps what it has worked out about one vault's notes. */
export const notesState = (vaultFolder: VaultFolder, name: string): string =>
  statePath(vaultFolder.machine, 'notes', contentHash(vaultFolder.root), name);

const cacheFile = (vaultFolder: VaultFolder): string => notesState(vaultFolder, 'cache-1.jsonl');

/** The cache is a log in which a path's last line counts, so one changed note costs one line, from any process. */
export async function appendToCache(vaultFolder: VaultFolder, lines: CacheLine[]): Promise<void> {
  const pace = pacer();
  for (let at = 0; at < lines.length; at += LINES_PER_WRITE) {
    const batch = lines.slice(at, at + LINES_PER_WRITE);
    appendLine(
      cacheFile(vaultFolder),
      batch.map((line) => JSON.stringify({ format: CACHE_FORMAT, ...line })).join('\n'),
    );
    await pace();
  }
}

/** Leaves nothing of deleted notes and earlier versions. */
export async function rewriteCache(vaultFolder: VaultFolder, files: ReadFile[]): Promise<void> {
  fs.rmSync(cacheFile(vaultFolder), { force: true });
  await appendToCache(vaultFolder, files);
}

/** Tells without listing them whether there are so many notes that a pass over all of them would be felt. */
export const hasManyNotes = (vaultFolder: VaultFolder): boolean =>
  (fs.statSync(cacheFile(vaultFolder), { throwIfNoEntry: false })?.size ?? 0) > LARGE_BYTES;

/** A lost or damaged line only means that its note is read again. One of another format still tells that it was there. */
export async function loadCache(vaultFolder: VaultFolder): Promise<Map<string, ReadFile>> {
  const log = await fs.promises.readFile(cacheFile(vaultFolder)).catch(() => Buffer.alloc(0));
  const files = new Map<string, ReadFile>();
  const pace = pacer();
  let lines = 0;
  for (let start = 0; start < log.length; lines++) {
    const next = log.indexOf(NEWLINE, start + 1);
    const end = next < 0 ? log.length : next;
    const line = parseJson<(ReadFile & { format?: number; gone?: true }) | null>(log.toString('utf8', start, end));
    if (line?.gone) files.delete(line.path);
    else if (line?.path) files.set(line.path, line.format === CACHE_FORMAT ? line : { ...line, modified: 0 });
    start = end;
    await pace();
  }
  if (lines > 1.5 * files.size + SLACK_LINES) await rewriteCache(vaultFolder, [...files.values()]);
  return files;
}

/** Tells where a few lessons were last seen, without parsing the others. The log is searched from its newest line. */
export function cachedPaths(vaultFolder: VaultFolder): (id: string) => string | undefined {
  let log: Buffer | undefined;
  return (id) => {
    log ??= ifPresent(() => fs.readFileSync(cacheFile(vaultFolder))) ?? Buffer.alloc(0);
    const at = log.lastIndexOf(`"id":${JSON.stringify(id)},`);
    return at < 0 ? undefined : parseJson<ReadFile>(lineAround(log, at))?.path;
  };
}
