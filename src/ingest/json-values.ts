import { CasebookError } from '../text/errors';
import { LIMITS, tooLarge } from './limits';

/** The bytes of a file from the first number up to the second. */
export type ByteRange = [start: number, end: number];

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

export interface JsonObject {
  range: ByteRange;
  bytes: Buffer;
}

/** The objects of a JSON file's top-level list, or its one object. Only one at a time is held in memory. */
export async function* objectsIn(chunks: AsyncIterable<Buffer>): AsyncGenerator<JsonObject> {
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

  function rangesIn(chunk: Buffer): ByteRange[] {
    const ranges: ByteRange[] = [];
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

  /** What earlier chunks had of the open object. */
  let begun: Buffer[] = [];
  for await (const chunk of chunks) {
    const inChunk = (position: number): number => Math.max(0, position - offset);
    for (const range of rangesIn(chunk)) {
      const bytes = Buffer.concat([...begun, chunk.subarray(...range.map(inChunk))]);
      begun = [];
      yield { range, bytes };
    }
    if (open) begun.push(chunk.subarray(inChunk(open.start)));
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
