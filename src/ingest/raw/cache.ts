import { parseJson, readText, writeAtomically, writeJson } from '../../machine/files';
import { buildId, cachePath, statePath } from '../../machine/machine';
import { pacer } from '../../machine/pace';
import type { VaultFolder } from '../../vault/folder';
import type { Properties } from '../../vault/frontmatter';
import { isUnchanged, type FileEntry } from '../../vault/listing';
import { isZip } from '../export-zip';
import type { SourceEntry } from '../source';

/** What a file under `raw/` held when it had this size and time. */
export interface ScannedFile extends FileEntry {
  sources: SourceEntry[];
  holdsMemories?: boolean;
  holdsSecret?: boolean;
  missing?: Properties;
  /** A transcript or a zip that has not been turned into Markdown sources yet. */
  uncut?: boolean;
  /** Why it, or a part of it, cannot be read. */
  problem?: string;
  code?: string;
  /** A detail that had to be left out of a file that is otherwise read. */
  doubt?: string;
}

/** Not under `cache/`: only this file knows the hashes under which an earlier build read, and paid for, a source. */
const cacheFile = ({ machine }: VaultFolder): string => statePath(machine, 'raw.jsonl');

const headerOf = ({ root }: VaultFolder): string => JSON.stringify({ build: buildId(), root });

export interface RawCache {
  files: Map<string, ScannedFile>;
  /** What another release listed. It is read again, and only its hashes are kept. */
  outdated: Map<string, ScannedFile>;
}

/** A line a file, so that thousands can be parsed a few at a time. */
export async function readRawCache(vaultFolder: VaultFolder): Promise<RawCache> {
  const [header, ...lines] = (readText(cacheFile(vaultFolder)) ?? '').split('\n');
  const files = new Map<string, ScannedFile>();
  const pace = pacer();
  for (const line of parseJson<{ root?: string }>(header)?.root === vaultFolder.root ? lines : []) {
    const file = parseJson<ScannedFile>(line);
    if (file?.sources) files.set(file.path, file);
    await pace();
  }
  return header === headerOf(vaultFolder) ? { files, outdated: new Map() } : { files: new Map(), outdated: files };
}

/** A file that has not changed must not be paid for again because an upgrade changed what is made of it. */
export function withFormerHashes(file: ScannedFile, former: ScannedFile | undefined): ScannedFile {
  if (!former || !isUnchanged(former, file)) return file;
  // Importing a zip again would bring back the conversations that the user has deleted since.
  if (isZip(file.path) && !former.uncut && !former.problem) return { ...file, uncut: undefined, sources: [] };
  const placeOf = ({ range }: SourceEntry): string => JSON.stringify(range ?? null);
  const before = new Map(former.sources.map((source) => [placeOf(source), source]));
  const sources = file.sources.map((source) => {
    const { hash = source.hash, formerHashes = [] } = before.get(placeOf(source)) ?? {};
    const others = [hash, ...formerHashes].filter((other) => other !== source.hash);
    return others.length > 0 ? { ...source, formerHashes: others } : source;
  });
  // The sources of a transcript only forecast its slices.
  return file.uncut ? file : { ...file, sources };
}

export async function writeRawCache(vaultFolder: VaultFolder, files: ScannedFile[]): Promise<void> {
  const lines = [headerOf(vaultFolder)];
  const pace = pacer();
  for (const file of files) {
    lines.push(JSON.stringify(file));
    await pace();
  }
  writeAtomically(cacheFile(vaultFolder), lines.join('\n'));
}

const takenFile = ({ machine }: VaultFolder): string => cachePath(machine, 'raw-memories.json');

export const areMemoriesTaken = (vaultFolder: VaultFolder, files: FileEntry[]): boolean =>
  readText(takenFile(vaultFolder)) === JSON.stringify([vaultFolder.root, files]);

export const markMemoriesTaken = (vaultFolder: VaultFolder, files: FileEntry[]): void =>
  writeJson(takenFile(vaultFolder), [vaultFolder.root, files]);
