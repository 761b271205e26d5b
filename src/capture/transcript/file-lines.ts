import fs from 'node:fs';
import { parseJson } from '../../machine/files';

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** The API takes no larger request, so no message is this long. */
const MAX_LINE_BYTES = 32 * 1024 * 1024;

const OVERLONG_LINE = 'A line of more than 32 MB was left out. The rest of it is used.';
const DAMAGED_LINE = 'A line that is not JSON was left out. The rest of it is used.';

/** Is given a sentence for the user. */
export type OnGap = (doubt: string) => void;

export interface FileLine {
  bytes: Buffer;
  offset: number;
  /** False for a last line that may be half written. */
  ended: boolean;
}

/**
 * Each line with its byte offset, in constant memory. The bytes are valid only until the next line is taken. `read`
 * fills a buffer and returns how many bytes it gave. A line past the limit is left out, and `onGap` is told.
 */
export function* splitLines(
  read: (into: Buffer, position: number) => number,
  from: number,
  onGap?: OnGap,
): Generator<FileLine> {
  let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let offset = from;
  let filled = 0;
  let overlong = false;
  for (let count; (count = read(buffer.subarray(filled), offset + filled));) {
    const chunk = buffer.subarray(0, filled + count);
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE, filled); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (!overlong) yield { bytes: chunk.subarray(start, end), offset: offset + start, ended: true };
      overlong = false;
      start = end + 1;
    }
    if (chunk.length - start >= MAX_LINE_BYTES) {
      onGap?.(OVERLONG_LINE);
      [overlong, start] = [true, chunk.length];
    }
    if (chunk.length - start === buffer.length) buffer = Buffer.allocUnsafe(buffer.length * 2);
    filled = chunk.copy(buffer, 0, start);
    offset += start;
  }
  if (filled > 0 && !overlong) yield { bytes: buffer.subarray(0, filled), offset, ended: false };
}

export function* fileLines(file: string, from = 0, onGap?: OnGap): Generator<FileLine> {
  const descriptor = fs.openSync(file, 'r');
  try {
    yield* splitLines((into, position) => fs.readSync(descriptor, into, 0, into.length, position), from, onGap);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Undefined for a line that is blank, damaged or half written. Only of a damaged one is `onGap` told. */
export function parseJsonLine<T>({ bytes, ended }: FileLine, onGap?: OnGap): T | undefined {
  const text = bytes.toString().trim();
  const value = parseJson<T>(text);
  if (value === undefined && ended && text) onGap?.(DAMAGED_LINE);
  return value;
}
