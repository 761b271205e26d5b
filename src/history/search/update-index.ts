import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { safeTitle, safeTurn } from '../../ingest/prepare';
import { rawParts } from '../../ingest/raw/parts';
import { isTranscriptPart } from '../../ingest/read-file';
import type { Source, SourceEntry } from '../../ingest/source';
import { writeAtomically } from '../../machine/files';
import { withLock } from '../../machine/lock';
import { pacer } from '../../machine/pace';
import { jsonBlock, packBlocks } from '../../recall/index/blocks';
import { bucketsOf } from '../../recall/index/build-segment';
import { termOf } from '../../recall/index/format';
import { splitWords, indexTerms } from '../../recall/tokens';
import { codeOf } from '../../text/errors';
import { addTo } from '../../text/tally';
import { absolute, type VaultFolder } from '../../vault/folder';
import { listFiles, type FileEntry } from '../../vault/listing';
import { COUNT_BITS, fileTerm, MOST_COUNTED, openSegments, segmentFolder } from './index-files';
import type { HistoryHeader, IndexedSource, OpenIndex, SourceDetails } from './index-files';
import { piecesOf } from './passages';
import { touchesOf } from './touches';

/** About 2 MB of text. It bounds the memory of indexing, and the work when one file of a segment changes. */
const SEGMENT_PIECES = 5_000;
/** Each ending of a path is a term, so an endless one would cost its length squared. */
const MAX_PATH_PARTS = 40;
const LOCK_PATIENCE_MS = 120_000;

class SegmentBuilder {
  pieces = 0;
  readonly files: FileEntry[] = [];
  private readonly sources: IndexedSource[] = [];
  private readonly details: SourceDetails[] = [];
  private readonly postings = new Map<number, number[]>();
  /** For each word as it is written, the lists of its terms. */
  private readonly lists = new Map<string, number[][]>();

  add(source: Source & Pick<SourceEntry, 'range' | 'cwd'>): void {
    const { path: file, hash, date, ended, project, sessionId, device, range, cwd } = source;
    const first = this.pieces;
    // A dropped file is redacted as it is read. A slice was when it was cut, but the user may have typed into it since.
    const turns = source.arrival === 'dropped' ? source.turns : source.turns.map(safeTurn);
    const pieces = piecesOf(turns);
    for (const { text } of pieces) this.post(text, this.pieces++);
    this.pieces++;

    const fileTerms = turns
      .flatMap(touchesOf)
      .flatMap(({ touch, parts }) =>
        parts.slice(-MAX_PATH_PARTS).map((_, at, last) => fileTerm(touch, last.slice(at).join('/'))),
      );
    for (const term of new Set(fileTerms)) addTo(this.postings, term, first << COUNT_BITS);
    this.sources.push({ path: file, hash, date, ended, project, sessionId, device, range, cwd, first });
    this.details.push({
      title: safeTitle(source.title),
      starts: pieces.map(({ start }) => start),
      isSafe: source.arrival !== 'dropped' && isDeepStrictEqual(turns, source.turns),
    });
  }

  async bytes(): Promise<Uint8Array> {
    // A look-up needs a bucket, also in a segment with no words.
    const buckets = await bucketsOf(this.postings.size > 0 ? this.postings : new Map([[0, []]]));
    const header: HistoryHeader = { sources: this.sources, pieces: this.pieces, buckets: buckets.length };
    return packBlocks([jsonBlock(header), jsonBlock(this.files), ...buckets, ...this.details.map(jsonBlock)], pacer());
  }

  private post(text: string, piece: number): void {
    for (const word of splitWords(text)) {
      for (const list of this.lists.get(word) ?? this.listsOf(word)) {
        const last = list[list.length - 1] ?? -1;
        if (last >> COUNT_BITS !== piece) list.push((piece << COUNT_BITS) + 1);
        else if ((last & MOST_COUNTED) < MOST_COUNTED) list[list.length - 1]!++;
      }
    }
  }

  private listsOf(word: string): number[][] {
    const lists = indexTerms(word)
      .map(termOf)
      .map((term) => this.postings.get(term) ?? this.postings.set(term, []).get(term)!);
    this.lists.set(word, lists);
    return lists;
  }
}

/** A file that cannot be read is covered with no source, and `status` names it. A transcript is found by its slices. */
async function addFile(vaultFolder: VaultFolder, file: FileEntry, builder: SegmentBuilder): Promise<void> {
  const pace = pacer();
  builder.files.push(file);
  if (isTranscriptPart(absolute(vaultFolder, file.path))) return;
  try {
    for await (const { source } of rawParts(vaultFolder, file)) {
      if (source?.sessionId) builder.add(source);
      await pace();
    }
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}

/** The newest segments are built again with the new files while they are no larger, so that there are few small ones. */
function toRebuild({ segments, outdated, missing }: OpenIndex): { names: string[]; files: FileEntry[] } {
  const [names, files] = [[...outdated], [...missing]];
  for (const segment of segments.toReversed()) {
    const covered = segment.files;
    if (segment.header.pieces >= SEGMENT_PIECES || covered.length > files.length) break;
    names.push(segment.name);
    files.push(...covered);
  }
  return { names, files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

/** Indexes the files of `raw/` that are new or have changed, and takes out those that are gone. */
export function updateHistoryIndex(vaultFolder: VaultFolder): Promise<void> {
  const folder = segmentFolder(vaultFolder);
  async function update(): Promise<void> {
    const index = openSegments(vaultFolder, await listFiles(vaultFolder, 'raw'));
    const { names, files } = toRebuild(index);
    for (const segment of index.segments) segment.close();
    for (const name of names) fs.rmSync(path.join(folder, name), { force: true });

    let builder = new SegmentBuilder();
    for (const [at, file] of files.entries()) {
      await addFile(vaultFolder, file, builder);
      if (builder.pieces < SEGMENT_PIECES && at < files.length - 1) continue;
      const name = `${Date.now()}-${String(at).padStart(7, '0')}`;
      writeAtomically(path.join(folder, name), await builder.bytes(), 0o600);
      builder = new SegmentBuilder();
    }
  }
  return withLock(vaultFolder.machine, 'history', update, LOCK_PATIENCE_MS);
}
