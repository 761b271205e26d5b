import fs from 'node:fs';
import { withLock } from '../machine/lock';
import { isDisabled, type Machine } from '../machine/machine';
import { clearProblem, listProblems, reportProblem } from '../machine/problems';
import { DAY_MS } from '../text/dates';
import { messageOf } from '../text/errors';
import { assertPresent } from '../vault/folder';
import { parseMarkdown, withProperties } from '../vault/frontmatter';
import { linkTo } from '../vault/links';
import type { WritableVaultFolder } from '../vault/writer';
import type { Arrival } from './arrival';
import { openSliceContext, recordCapture } from './captured';
import { fingerprint } from './fingerprint';
import { setLastCapture } from './last-capture';
import { duePending, isQuiet, settlePending } from './pending';
import { UNPLACED } from './privacy/consent';
import { formatSlice, titleOf } from './slice/format';
import { findSlice, recordedPath, slicePath } from './slice/name';
import { cutSlices, type Cut, type SliceContext } from './slice/slicer';
import { readCursor, writeCursor } from './transcript/cursors';
import { whereNow } from './transcript/formats';
import { TranscriptReader } from './transcript/reader';
import { isRedacted } from './turn';
import { markWithdrawn } from './withdrawn';

export const NOTHING_NEW = 'It holds nothing that is not captured already.';

export interface CaptureOptions {
  arrival: Arrival;
  /** Instead of the project that the transcript's folders show. */
  project?: string;
  /** How long to wait for another process that is capturing. */
  patienceMs?: number;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface CaptureResult {
  transcript: string;
  slices: string[];
  /** Why there is no slice. */
  skipped?: string;
  /** The file could not be read as a transcript, and `skipped` says why. */
  unreadable?: boolean;
  /** A part that could not be read. */
  doubt?: string;
  /** Something in the slices is hidden, as a secret would be. */
  redacted?: boolean;
}

const GAP = 'capture-gap';

const isLive = (arrival: Arrival): boolean => arrival === 'live' || arrival === 'saved';

/** A gap in a live capture cannot be fixed by a retry, so status shows it for one day. */
function reportGap(machine: Machine, reader: TranscriptReader): void {
  const { file, skipped, doubt = skipped === UNPLACED ? skipped : undefined } = reader;
  const earlier = listProblems(machine).find(({ area }) => area === GAP);
  if (doubt) reportProblem(machine, GAP, `${file}: ${doubt}`);
  else if (earlier && Date.now() - Date.parse(earlier.at) > DAY_MS) clearProblem(machine, GAP);
}

/** Gives a session's last slice a link to its next, and returns a link back. Slices of two projects are not linked. */
async function linkOnward(
  vaultFolder: WritableVaultFolder,
  recorded: string,
  next: string,
  project?: string,
): Promise<string | undefined> {
  const last = findSlice(vaultFolder, recorded);
  if (!last || last === next) return undefined;
  let isLinked = false;
  const link = (text = ''): string | undefined => {
    isLinked = text !== '' && parseMarkdown(text).properties.project === project;
    return isLinked ? withProperties(text, { next: linkTo(next) }) : undefined;
  };
  // The user may have broken its properties, which is no reason to lose the next slice.
  await vaultFolder.writer.update(last, link).catch(() => (isLinked = false));
  return isLinked ? linkTo(last) : undefined;
}

async function writeSlice(
  vaultFolder: WritableVaultFolder,
  cut: Cut,
  { captured: { lastSlices } }: SliceContext,
  { arrival, project }: CaptureOptions,
): Promise<string> {
  // Named after its first event: if a crash came before the record, the next run replaces the file and adds no duplicate.
  const named = slicePath(cut.date, titleOf(cut.turns), fingerprint(cut.ids[0] ?? '').slice(2));
  const file = findSlice(vaultFolder, recordedPath(named)) ?? named;
  const last = lastSlices.get(cut.sessionId);
  const previous = last && (await linkOnward(vaultFolder, last, file, project ?? cut.project));
  const text = formatSlice({
    ...cut,
    previous,
    arrival,
    project: project ?? cut.project,
    os: isLive(arrival) ? process.platform : cut.os,
    device: vaultFolder.machine.config.device,
  });
  await vaultFolder.writer.update(file, () => text);
  recordCapture(vaultFolder, file, cut);
  lastSlices.set(cut.sessionId, recordedPath(file));
  return file;
}

async function captureOne(
  vaultFolder: WritableVaultFolder,
  transcript: string,
  context: SliceContext,
  options: CaptureOptions,
): Promise<CaptureResult> {
  const { machine } = vaultFolder;
  const live = isLive(options.arrival);
  const reader = new TranscriptReader(transcript, context.optOuts, live ? readCursor(machine, transcript) : undefined);
  const slices: string[] = [];
  let [writing, redacted] = [false, false];
  try {
    for await (const cut of cutSlices(reader, { ...context, withOutput: options.arrival === 'saved' })) {
      writing = true;
      slices.push(await writeSlice(vaultFolder, cut, context, options));
      writing = false;
      redacted ||= cut.turns.some(isRedacted);
    }
  } catch (error) {
    // A failure to read is this transcript's own. One to write, such as a full disk, ends the whole batch.
    if (writing) throw error;
    return { transcript, slices, skipped: `It cannot be read: ${messageOf(error)}`, unreadable: true };
  }
  await markWithdrawn(vaultFolder, reader, context.captured);
  if (live) reportGap(machine, reader);
  if (live && reader.cursor && !reader.skipped) writeCursor(machine, transcript, reader.cursor);
  if (live && slices.length > 0) setLastCapture(machine);

  if (slices.length > 0) return { transcript, slices, doubt: reader.doubt, redacted };
  return {
    transcript,
    slices,
    skipped: reader.skipped ?? (reader.recognised ? NOTHING_NEW : 'It holds no conversation.'),
  };
}

/** Writes what is new in each transcript to `raw/`. If `signal` stops it, the results so far are returned. */
export function captureTranscripts(
  vaultFolder: WritableVaultFolder,
  transcripts: string[],
  options: CaptureOptions,
): Promise<CaptureResult[]> {
  const captureAll = async (): Promise<CaptureResult[]> => {
    assertPresent(vaultFolder);
    const context = await openSliceContext(vaultFolder, options.project);
    const results: CaptureResult[] = [];
    for (const transcript of transcripts) {
      if (options.signal?.aborted) break;
      results.push(await captureOne(vaultFolder, transcript, context, options));
      options.onProgress?.(results.length, transcripts.length);
    }
    return results;
  };
  return withLock(vaultFolder.machine, 'capture', captureAll, options.patienceMs);
}

export async function captureTranscript(
  vaultFolder: WritableVaultFolder,
  transcript: string,
  options: CaptureOptions,
): Promise<CaptureResult> {
  const [result = { transcript, slices: [] }] = await captureTranscripts(vaultFolder, [transcript], options);
  return result;
}

/** Captures the sessions that have ended or gone quiet, and returns their slices. After an error they stay pending. */
export async function captureQuiet(vaultFolder: WritableVaultFolder): Promise<string[]> {
  const { machine } = vaultFolder;
  const due = isDisabled(machine.env) ? [] : duePending(machine);
  if (due.length === 0) return [];
  const results = await captureTranscripts(
    vaultFolder,
    due.map(({ transcript }) => whereNow(transcript)),
    { arrival: 'live' },
  );

  // A session that ended before its first prompt never had a transcript.
  const failed = results.filter(({ unreadable, transcript }) => unreadable && fs.existsSync(transcript));
  if (failed[0]) reportProblem(machine, 'capture', `${failed[0].transcript} was not captured. ${failed[0].skipped}`);
  else clearProblem(machine, 'capture');
  for (const pending of due) {
    if (failed.some(({ transcript }) => transcript === whereNow(pending.transcript))) continue;
    settlePending(machine, pending, { finished: isQuiet(machine, pending) });
  }
  return results.flatMap(({ slices }) => slices);
}
