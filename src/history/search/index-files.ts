// The index of raw/ is a folder of segments, in the layout of the lessons' index. It holds hashed terms and titles.
// A segment covers whole files, and counts only while every one of them is unchanged.
import fs from 'node:fs';
import path from 'node:path';
import type { SourceEntry } from '../../ingest/source';
import { namesIn } from '../../machine/files';
import { buildId, cachePath } from '../../machine/machine';
import { BlockFile } from '../../recall/index/blocks';
import { bucketBlock, FILES_BLOCK, HEADER_BLOCK, termOf } from '../../recall/index/format';
import { postingsOf } from '../../recall/index/segment';
import { vaultKey } from '../../recall/index/store';
import { codeOf } from '../../text/errors';
import type { VaultFolder } from '../../vault/folder';
import { isUnchanged, listFiles, type FileEntry } from '../../vault/listing';
import type { Position } from './passages';
import type { Touch } from './touches';

export interface IndexedSource extends Pick<
  SourceEntry,
  'path' | 'hash' | 'date' | 'ended' | 'project' | 'sessionId' | 'device' | 'range' | 'cwd'
> {
  /** The number of its first piece in the segment. An unused number follows its last, so no passage spans two sources. */
  first: number;
}

/** What is read only of a source that is shown. */
export interface SourceDetails {
  title: string;
  /** Where its pieces start. */
  starts: Position[];
  /** It is a slice in which redacting again changed nothing, so it can be quoted as it is. */
  isSafe: boolean;
}

export interface HistoryHeader {
  sources: IndexedSource[];
  pieces: number;
  buckets: number;
}

/** Its blocks are the header, the files, the buckets of postings, and the details of each source. */
export class HistorySegment {
  readonly header: HistoryHeader;
  readonly files: FileEntry[];
  private readonly read: Record<number, SourceDetails> = {};

  constructor(
    readonly name: string,
    private readonly blocks: BlockFile,
  ) {
    this.header = blocks.json(HEADER_BLOCK);
    this.files = blocks.json(FILES_BLOCK);
  }

  postings(term: number): Int32Array {
    return postingsOf(this.blocks, this.header.buckets, term);
  }

  details(entry: number): SourceDetails {
    return (this.read[entry] ??= this.blocks.json(bucketBlock(this.header.buckets) + entry));
  }

  close(): void {
    this.blocks.close();
  }
}

/** A posting is a piece's number and, in the low bits, how often it has the term. */
export const COUNT_BITS = 4;
export const MOST_COUNTED = (1 << COUNT_BITS) - 1;

/** A file is found by every ending of its path. The posting is the first piece of the source that touched it. */
export const fileTerm = (touch: Touch, ending: string): number => termOf(`${touch} ${ending}`);

const historyFolder = ({ machine }: VaultFolder): string => cachePath(machine, 'history');

export const segmentFolder = (vaultFolder: VaultFolder): string =>
  path.join(historyFolder(vaultFolder), `${vaultKey(vaultFolder)}-${buildId()}`);

/** Leaves nothing that was derived from the sources. The next search builds the index again. */
export const dropHistory = (vaultFolder: VaultFolder): void =>
  fs.rmSync(historyFolder(vaultFolder), { recursive: true, force: true });

export interface OpenIndex {
  /** Oldest first. The caller closes them. */
  segments: HistorySegment[];
  /** The names of the segments that are damaged, or have a file that has changed or gone. */
  outdated: string[];
  /** The files that no current segment covers. */
  missing: FileEntry[];
}

export function openSegments(vaultFolder: VaultFolder, files: FileEntry[]): OpenIndex {
  const folder = segmentFolder(vaultFolder);
  const uncovered = new Map(files.map((file) => [file.path, file]));
  const [segments, outdated]: [HistorySegment[], string[]] = [[], []];
  for (const name of namesIn(folder)
    .filter((one) => !one.startsWith('.'))
    .sort()) {
    let blocks: BlockFile | undefined;
    try {
      blocks = new BlockFile(path.join(folder, name));
      const segment = new HistorySegment(name, blocks);
      const covered = segment.files;
      if (covered.every((file) => isUnchanged(file, uncovered.get(file.path)))) {
        for (const file of covered) uncovered.delete(file.path);
        segments.push(segment);
        continue;
      }
    } catch (error) {
      if (codeOf(error) !== 'index-damaged' && codeOf(error) !== 'ENOENT') throw error;
    }
    blocks?.close();
    outdated.push(name);
  }
  return { segments, outdated, missing: [...uncovered.values()] };
}

/** Removes what the index holds of files that have changed or gone, without waiting for the next search. */
export async function pruneHistory(vaultFolder: VaultFolder): Promise<void> {
  const { segments, outdated } = openSegments(vaultFolder, await listFiles(vaultFolder, 'raw'));
  for (const segment of segments) segment.close();
  for (const name of outdated) fs.rmSync(path.join(segmentFolder(vaultFolder), name), { force: true });
}
