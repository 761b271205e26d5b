import fs from 'node:fs';
import { appendLine, parseJson } from '../machine/files';
import { buildId, cachePath, statePath } from '../machine/machine';
import { pacer } from '../machine/pace';
import { contentHash } from '../text/hash';
import type { VaultFolder } from '../vault/folder';
import type { ReadFile } from './read-entry';

const LINES_PER_WRITE = 200;
/** The log is written afresh once it has this many outdated lines, beyond one for every two current ones. */
const SLACK_LINES = 1000;
const NEWLINE = 0x0a;

export type CacheLine = ReadFile | { path: string; gone: true };

/** Where this machine keeps what it has seen of one vault's notes, and could not work out again. */
export const notesState = (vaultFolder: VaultFolder, name: string): string =>
  statePath(vaultFolder.machine, 'notes', contentHash(vaultFolder.root), name);

const cacheFile = (vaultFolder: VaultFolder): string =>
  cachePath(vaultFolder.machine, 'notes', `${contentHash(vaultFolder.root)}.jsonl`);

/** The cache is a log in which a path's last line counts, so one changed note costs one line, from any process. */
export async function appendToCache(vaultFolder: VaultFolder, lines: CacheLine[]): Promise<void> {
  const pace = pacer();
  for (let at = 0; at < lines.length; at += LINES_PER_WRITE) {
    const batch = lines.slice(at, at + LINES_PER_WRITE);
    appendLine(cacheFile(vaultFolder), batch.map((line) => JSON.stringify({ build: buildId(), ...line })).join('\n'));
    await pace();
  }
}

/** Leaves nothing of deleted notes and earlier versions. */
export async function rewriteCache(vaultFolder: VaultFolder, files: ReadFile[]): Promise<void> {
  fs.rmSync(cacheFile(vaultFolder), { force: true });
  await appendToCache(vaultFolder, files);
}

/** A lost or damaged line only means that its note is read again. One of another build still tells that it was there. */
export async function loadCache(vaultFolder: VaultFolder): Promise<Map<string, ReadFile>> {
  const log = await fs.promises.readFile(cacheFile(vaultFolder)).catch(() => Buffer.alloc(0));
  const files = new Map<string, ReadFile>();
  const pace = pacer();
  let lines = 0;
  for (let start = 0; start < log.length; lines++) {
    const next = log.indexOf(NEWLINE, start + 1);
    const end = next < 0 ? log.length : next;
    const line = parseJson<(ReadFile & { build?: string; gone?: true }) | null>(log.toString('utf8', start, end));
    if (line?.gone) files.delete(line.path);
    else if (line?.path) files.set(line.path, line.build === buildId() ? line : { ...line, modified: 0 });
    start = end;
    await pace();
  }
  if (lines > 1.5 * files.size + SLACK_LINES) await rewriteCache(vaultFolder, [...files.values()]);
  return files;
}
