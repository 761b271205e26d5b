// A rollout's raw lines, whether it is plain, compressed, or one JSON object as the first versions wrote.
import fs from 'node:fs';
import { Decompress } from 'fzstd';
import { fileLines, splitLines, type FileLine, type OnGap } from '../../capture/transcript/file-lines';
import { ifPresent, readJson } from '../../machine/files';
import { CasebookError } from '../../text/errors';

const ROLLOUT_MARK = /^(?:.{0,100}"type": ?"(?:session_meta|response_item|event_msg)"|\{"(?:record_type|payload)")/m;
const WHOLE_MARK = /^\s*\{\s*"session": ?\{/;
const TURN_MARK = /^\{[^{]*"type": ?"turn_context"/;
const MARK_BYTES = 200;
const START_BYTES = 4096;
/** Small, because a few compressed bytes can stand for a great many. */
const PACKED_CHUNK_BYTES = 4096;

export const isCompressedRollout = (file: string): boolean => /\.jsonl\.zst$/i.test(file);

/** Given the text that a file begins with. */
export const isRollout = (start: string): boolean => ROLLOUT_MARK.test(start) || WHOLE_MARK.test(start);

function startOf(file: string): string {
  const descriptor = fs.openSync(file, 'r');
  try {
    const bytes = Buffer.allocUnsafe(START_BYTES);
    return bytes.toString('utf8', 0, fs.readSync(descriptor, bytes)).trimStart();
  } finally {
    fs.closeSync(descriptor);
  }
}

export const isRolloutFile = (file: string): boolean =>
  isCompressedRollout(file) || isRollout(ifPresent(() => startOf(file)) ?? '');

function* compressedLines(file: string, onGap?: OnGap): Generator<FileLine> {
  const packed = fs.readFileSync(file);
  const unpacked: Buffer[] = [];
  const stream = new Decompress((bytes) => bytes.length > 0 && unpacked.push(Buffer.from(bytes)));
  let at = 0;
  function read(into: Buffer): number {
    try {
      while (unpacked.length === 0 && at < packed.length)
        stream.push(packed.subarray(at, (at += PACKED_CHUNK_BYTES)), at >= packed.length);
    } catch {
      throw new CasebookError('bad-archive', 'Its compressed data is damaged or cut short. Copy it again.');
    }
    const next = unpacked.shift();
    const copied = next?.copy(into) ?? 0;
    if (next && copied < next.length) unpacked.unshift(next.subarray(copied));
    return copied;
  }
  yield* splitLines(read, 0, onGap);
}

function wholeLines(file: string): FileLine[] {
  const { session, items } = readJson<{ session?: unknown; items?: unknown }>(file) ?? {};
  if (!Array.isArray(items)) throw new CasebookError('bad-json', 'Its JSON is damaged. Copy it again.');
  return [session, ...(items as unknown[])].map((item, offset) => ({
    bytes: Buffer.from(JSON.stringify(item)),
    offset,
    ended: true,
  }));
}

const isSeekable = (file: string): boolean => !isCompressedRollout(file) && !WHOLE_MARK.test(startOf(file));

/** From `from` on, or from the start if the file cannot be entered there. Offsets still hold once it is compressed. */
export function rolloutLines(file: string, from = 0, onGap?: OnGap): Iterable<FileLine> {
  if (isSeekable(file)) return fileLines(file, from, onGap);
  return isCompressedRollout(file) ? compressedLines(file, onGap) : wholeLines(file);
}

/** The offset of the last line before `end` that gives a turn's context. It looks back no further than it must. */
export function lastTurnBefore(file: string, end: number): number | undefined {
  if (!isSeekable(file)) return undefined;
  for (let back = START_BYTES, from = end; from > 0; back *= 4) {
    from = Math.max(0, end - back);
    let last: number | undefined;
    for (const { bytes, offset } of fileLines(file, from)) {
      if (offset >= end) break;
      if (offset > from && TURN_MARK.test(bytes.toString('latin1', 0, MARK_BYTES))) last = offset;
    }
    if (last) return last;
  }
  return undefined;
}
