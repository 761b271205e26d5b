// A file of numbered blocks, each of which can be read and checked without touching the rest:
//   count + 1 offsets, then for each block its checksum and its content, all in 32-bit words.
import fs from 'node:fs';
import { CasebookError } from '../../text/errors';
import { memoised } from '../../text/memoised';

const WORD_BYTES = 4;
/** A longer block is stored twice, because comparing two copies is native and summing one is a loop in a cold process. */
const MAX_SUMMED = 512;

const storedLength = (length: number): number => 1 + (length > MAX_SUMMED ? 2 * length : length);
const bytesOf = ({ buffer, byteOffset, byteLength }: Int32Array): Buffer => Buffer.from(buffer, byteOffset, byteLength);

export const damaged = (): Error =>
  new CasebookError('index-damaged', 'The search index is damaged. Run `casebook reindex`; no note is affected.');

/** Starts from the block's number, so that a damaged offset cannot pass another block off as this one. */
function checksum(block: number, content: Int32Array): number {
  let sum = ~block ^ (content.length << 12);
  if (content.length > MAX_SUMMED) return sum;
  // Shifts and sums alone, which are cheap in the interpreter. Each step can be undone, so one wrong word always shows.
  for (let at = 0, { length } = content; at < length; at++) sum = (((sum << 7) | (sum >>> 25)) + content[at]!) ^ at;
  return sum;
}

export function jsonBlock(value: unknown): Int32Array {
  const json = JSON.stringify(value);
  const block = new Int32Array(Math.ceil(Buffer.byteLength(json) / WORD_BYTES));
  Buffer.from(block.buffer).fill(' ').write(json);
  return block;
}

/** `pace` is awaited between blocks. */
export async function packBlocks(
  blocks: ArrayLike<number>[],
  pace?: () => Promise<void> | undefined,
): Promise<Uint8Array> {
  const words = new Int32Array(blocks.reduce((total, block) => total + 1 + storedLength(block.length), 1));
  let end = blocks.length + 1;
  for (const [number, block] of blocks.entries()) {
    const start = end;
    end = start + storedLength(block.length);
    words[number] = start;
    words.set(block, start + 1);
    if (block.length > MAX_SUMMED) words.set(block, end - block.length);
    words[start] = checksum(number, words.subarray(end - block.length, end));
    const pause = pace?.();
    if (pause) await pause;
  }
  words[blocks.length] = end;
  return new Uint8Array(words.buffer);
}

/** The short blocks that this process has read, for each file. A server asks for the same ones all the time. */
const blocksRead = memoised(8, () => new Map<number, Int32Array>());
const MAX_KEPT_BLOCKS = 400;

export class BlockFile {
  private readonly descriptor: number;
  private readonly words: number;
  private readonly kept?: Map<number, Int32Array>;

  /** `keep` is for a file whose name is never used again. */
  constructor(file: string, { keep = false } = {}) {
    this.descriptor = fs.openSync(file, 'r');
    const { size, ctimeMs } = fs.fstatSync(this.descriptor);
    this.words = size / WORD_BYTES;
    if (keep) this.kept = blocksRead(`${file} ${size} ${ctimeMs}`);
  }

  /** Throws `index-damaged`. */
  numbers(block: number): Int32Array {
    const kept = this.kept?.get(block);
    if (kept) return kept;
    const bounds = this.read(block, block + 2);
    const stored = this.read(bounds[0]!, bounds[1]!);
    const isDoubled = stored.length > storedLength(MAX_SUMMED);
    const content = stored.subarray(1, isDoubled ? (stored.length + 1) >> 1 : undefined);
    if (stored[0] !== checksum(block, content)) throw damaged();
    if (isDoubled && !bytesOf(content).equals(bytesOf(stored.subarray(1 + content.length)))) throw damaged();
    if (!isDoubled && this.kept && this.kept.size < MAX_KEPT_BLOCKS) this.kept.set(block, content);
    return content;
  }

  json<T>(block: number): T {
    return JSON.parse(bytesOf(this.numbers(block)).toString()) as T;
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }

  private read(start: number, end: number): Int32Array {
    if (start < 0 || end <= start || end > this.words) throw damaged();
    const words = new Int32Array(end - start);
    fs.readSync(this.descriptor, words, 0, words.byteLength, start * WORD_BYTES);
    return words;
  }
}
