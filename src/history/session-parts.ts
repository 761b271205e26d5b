// The whole history as steps: the slices in the vault, and those that capture would cut from the transcripts.
import { openSliceContext } from '../capture/captured';
import { parseSlice, type Slice } from '../capture/slice/format';
import { recordedPath } from '../capture/slice/name';
import { cutSlices, type Cut, type SliceContext } from '../capture/slice/slicer';
import { readCursor } from '../capture/transcript/cursors';
import { formatOf } from '../capture/transcript/formats';
import { listTranscripts } from '../capture/transcript/listing';
import { isStillAt, TranscriptReader, type Cursor } from '../capture/transcript/reader';
import { safeTurn } from '../ingest/prepare';
import { AGENTS } from '../machine/agents';
import type { Machine } from '../machine/machine';
import { pacer } from '../machine/pace';
import { CasebookError, codeOf } from '../text/errors';
import { contentHash } from '../text/hash';
import { readFile, type VaultFolder } from '../vault/folder';
import { parseMarkdown } from '../vault/frontmatter';
import { isUnchanged, listFiles, type FileEntry } from '../vault/listing';
import { openCache } from './cache';
import { exchangesIn, type Exchange } from './steps';
import type { IsOptedOut } from './withheld';

/** One slice of a session. */
export interface SessionPart extends Pick<Slice, 'date' | 'project' | 'sessionId'> {
  /** The slice's file, or the absolute path of a transcript that is not captured. */
  path: string;
  exchanges: Exchange[];
  /** Of its events, if it is not captured. */
  ids?: string[];
}

interface ReadFile extends Omit<FileEntry, 'path'> {
  parts: SessionPart[];
  /** Of a transcript: where its session began, where to read on, and how many spans had been rewound. */
  root?: string;
  cursor?: Cursor;
  rewinds?: number;
}

export interface PartOptions {
  /** By default, the whole history. */
  extent?: keyof typeof LIMITS;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface SessionParts {
  /** Oldest first. */
  parts: SessionPart[];
  /** The folder in which each session began, if its transcript is still there. */
  folders: Map<string | undefined, string>;
  /** What this run had to read of the transcripts. */
  bytesRead: number;
  /** The transcripts that could not be opened. */
  unreadable: string[];
}

/** The cost of `latest` must not grow with the history. What it has no bytes left for, its next run reads. */
const LIMITS = {
  whole: { transcripts: Infinity, slices: Infinity, bytes: Infinity },
  latest: { transcripts: 30, slices: 60, bytes: 8 * 2 ** 20 },
};
/** It ends with the id, which a conflict copy's name does not. */
const SLICE_NAME = /^raw\/([\d-]{10})\/\1-\d{4}-(?:.+-)?[a-z\d]{8}\.md$/;

function partOf(path: string, { date, project, sessionId, turns }: Cut | Slice, { config }: Machine): SessionPart {
  return { path, date, project, sessionId, exchanges: exchangesIn(turns, config) };
}

function readSlice(vaultFolder: VaultFolder, { path, ...file }: FileEntry): ReadFile {
  const { machine } = vaultFolder;
  const slice = parseSlice(parseMarkdown(readFile(vaultFolder, path) ?? ''));
  // What fails on another device's system says nothing about this one.
  const isFromHere = slice?.device === machine.config.device || slice?.os === process.platform;
  if (!slice || !isFromHere || !AGENTS.some((agent) => agent === slice.source)) return { ...file, parts: [] };
  // The user may have typed into it since it was redacted.
  const turns = slice.turns.filter(({ speaker, call }) => call ?? speaker === 'user').map(safeTurn);
  const part = partOf(path, { ...slice, turns }, machine);
  // Release 0.1 put no title into a slice's name, and did not note where a command ran.
  if (recordedPath(path) === path)
    for (const step of part.exchanges.flatMap(({ steps }) => steps)) step.indirect = true;
  return { ...file, parts: [part] };
}

const idsOf = (parts: SessionPart[]): string[] => parts.flatMap(({ ids = [] }) => ids);

/** Whether an earlier reading still holds: the file is the same, and neither a slice nor a fork has its events by now. */
async function stillHolds(earlier: ReadFile, file: FileEntry, { captured }: SliceContext): Promise<boolean> {
  for (const { sessionId = '', date, ids: [first = ''] = [] } of earlier.parts) {
    await captured.cover({ sessionId, at: date });
    if (captured.ids.has(first)) return false;
  }
  return isUnchanged(earlier, file) || (earlier.cursor !== undefined && isStillAt(file.path, earlier.cursor));
}

/** Cuts what is neither captured nor in the earlier reading. */
async function cutTranscript(file: FileEntry, context: SliceContext, earlier?: ReadFile): Promise<ReadFile> {
  const [{ machine, optOuts, captured }, { size, modified }] = [context, file];
  const reader = new TranscriptReader(file.path, optOuts, earlier?.cursor ?? readCursor(machine, file.path));
  const parts = [...(earlier?.parts ?? [])];
  for await (const cut of cutSlices(reader, context)) parts.push({ ...partOf(file.path, cut, machine), ids: cut.ids });
  const rewinds = reader.withdrawn.length || (earlier?.rewinds ?? 0);
  if (!earlier || earlier.rewinds === rewinds)
    return { size, modified, parts: reader.skipped ? [] : parts, root: reader.root, cursor: reader.cursor, rewinds };
  // A prompt that was read earlier may be among those that were rewound.
  for (const id of idsOf(parts)) captured.ids.delete(id);
  return cutTranscript(file, context);
}

/** Reads only the files that are new or have changed, and writes no slice. */
export async function readSessionParts(
  vaultFolder: VaultFolder,
  isOptedOut: IsOptedOut,
  { extent = 'whole', signal, onProgress }: PartOptions,
): Promise<SessionParts> {
  const { machine } = vaultFolder;
  const { exclude, allow, savePhrases } = machine.config;
  const [pace, limits] = [pacer(), LIMITS[extent]];
  const cache = await openCache<ReadFile>(machine, `steps-${extent}`, JSON.stringify([exclude, allow, savePhrases]));
  const context = await openSliceContext(vaultFolder);
  const found: SessionParts = { parts: [], folders: new Map(), bytesRead: 0, unreadable: [] };

  async function readTranscript(file: FileEntry, cached?: ReadFile): Promise<ReadFile | undefined> {
    const earlier = cached && (await stillHolds(cached, file, context)) ? cached : undefined;
    for (const id of idsOf(earlier?.parts ?? [])) context.captured.ids.add(id);
    if (isUnchanged(earlier, file)) return earlier;
    const bytes = file.size - ((earlier?.cursor ?? readCursor(machine, file.path))?.offset ?? 0);
    if (found.bytesRead + bytes > limits.bytes) return earlier;
    found.bytesRead += bytes;
    return cutTranscript(file, context, earlier);
  }

  // Oldest first, as they would have been captured, so that what a fork repeats stays with its parent.
  const transcripts = (await listTranscripts(machine)).slice(0, limits.transcripts).reverse();
  const slices = (await listFiles(vaultFolder, 'raw'))
    .filter(({ path }) => SLICE_NAME.test(path))
    .sort((a, b) => (a.path < b.path ? 1 : -1))
    .slice(0, limits.slices);
  const files = [...transcripts, ...slices];
  const kept: string[] = [];

  for (const [done, file] of files.entries()) {
    if (signal?.aborted) throw new CasebookError('cancelled', 'The analysis was cancelled. Nothing was changed.');
    // A slice's name holds words of its session, which must not stay in the cache if that is turned off.
    const key = contentHash(file.path);
    const [cached, isTranscript] = [cache.get(key), done < transcripts.length];
    let read: ReadFile | undefined;
    try {
      if (isTranscript) read = await readTranscript(file, cached);
      else read = isUnchanged(cached, file) ? cached : readSlice(vaultFolder, file);
    } catch (error) {
      if (!codeOf(error)) throw error;
      // The queue reports a slice that cannot be read.
      if (isTranscript) found.unreadable.push(file.path);
    }
    if (read) {
      if (read.root) found.folders.set(formatOf(file.path).sessionIdOf(file.path), read.root);
      const parts = read.parts.filter((part) => !isOptedOut({ ...part, cwd: found.folders.get(part.sessionId) }));
      if (read !== cached || parts.length < read.parts.length) cache.set(key, { ...read, parts });
      found.parts.push(...parts);
      kept.push(key);
    }
    onProgress?.(done + 1, files.length);
    await pace();
  }
  cache.keepOnly(kept);
  found.parts.sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  return found;
}
