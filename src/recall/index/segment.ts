import { BlockFile } from './blocks';
import {
  bucketBlock,
  bucketOf,
  FILES_BLOCK,
  HEADER_BLOCK,
  recordBlock,
  textBlock,
  type IndexedFile,
  type IndexedLesson,
  type SegmentHeader,
} from './format';

export function postingsOf(blocks: BlockFile, buckets: number, term: number): Int32Array {
  // A bucket is a run of: term, count, that many postings.
  const bucket = blocks.numbers(bucketBlock(bucketOf(term, buckets)));
  for (let at = 0; at < bucket.length; at += 2 + bucket[at + 1]!) {
    if (bucket[at] === term) return bucket.subarray(at + 2, at + 2 + bucket[at + 1]!);
  }
  return bucket.subarray(0, 0);
}

/** One file of the index, read by position. Every method throws `index-damaged` for a block that fails its check. */
export class Segment {
  readonly header: SegmentHeader;
  private readonly blocks: BlockFile;

  constructor(
    file: string,
    readonly name: string,
    readonly dropped: number[],
  ) {
    this.blocks = new BlockFile(file, { keep: true });
    try {
      this.header = this.blocks.json(HEADER_BLOCK);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** In order of entry, dropped entries included. */
  postings(term: number): Int32Array {
    return postingsOf(this.blocks, this.header.buckets, term);
  }

  record(entry: number): IndexedLesson {
    return this.blocks.json(recordBlock(this.header.buckets, entry));
  }

  /** The start of the lesson's text, for finding an error in it and for embedding. */
  text(entry: number): string {
    return this.blocks.json(textBlock(this.header.buckets, entry));
  }

  files(): IndexedFile[] {
    const rows = this.blocks.json<[string, number, number, string][]>(FILES_BLOCK);
    return rows.map(([path, size, modified, id]) => ({ path, size, modified, id }));
  }

  close(): void {
    this.blocks.close();
  }
}
