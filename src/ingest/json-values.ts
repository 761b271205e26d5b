import fs from 'node:fs';
import { CasebookError } from '../text/errors';
import { LIMITS, tooLarge } from './limits';

/** The bytes of a file from the first number up to the second. */
export type Range = [start: number, end: number];

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');
const CHUNK_BYTES = 1 << 18;

/** Where the objects of a JSON file's top-level list are, or its one object, without holding the file in memory. */
export async function* objectRanges(file: string): AsyncGenerator<Range> {
  let offset = 0;
  let depth = 0;
  let open: { start: number; depth: number } | undefined;
  let inString = false;
  let escaped = false;

  /** The place of the closing quote, or the chunk's length. Strings are nearly all of an export, so this loop is tight. */
  function endOfString(chunk: Buffer, from: number): number {
    let at = escaped ? from + 1 : from;
    while (at < chunk.length && chunk[at] !== QUOTE) at += chunk[at] === BACKSLASH ? 2 : 1;
    escaped = at > chunk.length;
    inString = at >= chunk.length;
    return at;
  }

  function rangesIn(chunk: Buffer): Range[] {
    const ranges: Range[] = [];
    for (let at = 0; at < chunk.length; at++) {
      if (inString) {
        at = endOfString(chunk, at);
        continue;
      }
      const byte = chunk[at];
      if (byte === QUOTE) inString = true;
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
        if (byte === OPEN_OBJECT) open ??= { start: offset + at, depth };
        if (++depth > LIMITS.nesting) {
          throw new CasebookError(
            'too-deep',
            `It is nested more than ${LIMITS.nesting} levels deep, which no export is.`,
          );
        }
      } else if ((byte === CLOSE_OBJECT || byte === CLOSE_LIST) && --depth === open?.depth) {
        ranges.push([open.start, offset + at + 1]);
        open = undefined;
      }
    }
    return ranges;
  }

  for await (const chunk of fs.createReadStream(file, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    yield* rangesIn(chunk);
    offset += chunk.length;
    if (open && offset - open.start > LIMITS.textBytes) throw tooLarge('One of its conversations', LIMITS.textBytes);
  }
  if (depth !== 0) {
    throw new CasebookError(
      'unfinished-json',
      'It stops in the middle of its JSON. Wait for the copy to end, or export it again.',
    );
  }
}
