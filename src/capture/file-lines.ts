import fs from 'node:fs';

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** The API takes no larger request, so no message is this long. */
const MAX_LINE_BYTES = 32 * 1024 * 1024;

export const OVERLONG_LINE = 'A line of more than 32 MB was left out. The rest of it is used.';

/**
 * Each line of a file with its byte offset, in constant memory. The bytes are valid only until the next line is taken.
 * A line past the limit is left out, and `onOverlong` is told.
 */
export function* fileLines(
  file: string,
  from = 0,
  onOverlong?: () => void,
): Generator<{ bytes: Buffer; offset: number }> {
  const descriptor = fs.openSync(file, 'r');
  let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let offset = from;
  let filled = 0;
  let overlong = false;
  try {
    for (let read; (read = fs.readSync(descriptor, buffer, filled, buffer.length - filled, offset + filled));) {
      const chunk = buffer.subarray(0, filled + read);
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE, filled); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        if (!overlong) yield { bytes: chunk.subarray(start, end), offset: offset + start };
        overlong = false;
        start = end + 1;
      }
      if (chunk.length - start >= MAX_LINE_BYTES) {
        onOverlong?.();
        [overlong, start] = [true, chunk.length];
      }
      if (chunk.length - start === buffer.length) buffer = Buffer.allocUnsafe(buffer.length * 2);
      filled = chunk.copy(buffer, 0, start);
      offset += start;
    }
    if (filled > 0 && !overlong) yield { bytes: buffer.subarray(0, filled), offset };
  } finally {
    fs.closeSync(descriptor);
  }
}
