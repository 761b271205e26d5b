import { pacer } from '../../machine/pace';
import type { Lesson } from '../../notes/lesson';
import { rankLessons } from '../../notes/rank';
import type { FileEntry } from '../../vault/listing';
import { saturation } from '../bm25';
import { jsonBlock, packBlocks } from './blocks';
import { keysOf, recordOf, storedTextOf, termCounter } from './describe';
import {
  bucketOf,
  keyOf,
  postingBase,
  withStrength,
  type IndexedLesson,
  type Range,
  type SegmentHeader,
} from './format';

const TERMS_PER_BUCKET = 4;

export interface ServedNote extends FileEntry {
  lesson: Lesson;
}

function groupOf({ project, learnedIn, platform, machine, agent, kind }: Lesson): Omit<Range, 'from' | 'to'> {
  return { project, learnedIn, platform, machine, agent, directive: kind !== 'knowledge' };
}

/** The lessons, in groups that make one range each. */
async function byRange(notes: ServedNote[]): Promise<Lesson[][]> {
  const pace = pacer();
  const groups = new Map<string, Lesson[]>();
  for (const { lesson } of notes) {
    const range = JSON.stringify(groupOf(lesson));
    if (!groups.get(range)?.push(lesson)) groups.set(range, [lesson]);
    await pace();
  }
  return [...groups.values()];
}

export async function bucketsOf(postings: Map<number, number[]>): Promise<Int32Array[]> {
  const pace = pacer();
  const count = Math.ceil(postings.size / TERMS_PER_BUCKET);
  const ends = new Int32Array(count);
  postings.forEach((list, term) => (ends[bucketOf(term, count)]! += list.length + 2));
  await pace();
  const buckets = Array.from(ends, (size) => new Int32Array(size));
  for (const [term, list] of postings) {
    const number = bucketOf(term, count);
    const start = (ends[number]! -= list.length + 2);
    buckets[number]!.set([term, list.length], start);
    buckets[number]!.set(list, start + 2);
    const pause = pace();
    if (pause) await pause;
  }
  return buckets;
}

/** The bytes of a segment that holds `notes`, of which there are from 1 to 65,536. */
export async function buildSegment(
  notes: ServedNote[],
  onNote: () => void,
): Promise<{ bytes: Uint8Array; ranges: Range[] }> {
  const pace = pacer();
  const countTerms = termCounter();
  const fileAt = new Map(notes.map(({ path, size, modified }) => [path, { path, size, modified }]));
  const postings = new Map<number, number[]>();
  const files: (string | number)[][] = [];
  const entryBlocks: ArrayLike<number>[] = [];
  const ranges: Range[] = [];

  function post(term: number, posting: number): void {
    if (!postings.get(term)?.push(posting)) postings.set(term, [posting]);
  }
  function addEntry(record: IndexedLesson, keys: number[], text: string): void {
    for (const key of new Set([keyOf('path', record.path), ...keys])) post(key, files.length);
    files.push([record.path, record.size, record.modified, record.id]);
    entryBlocks.push(jsonBlock(record), jsonBlock(text));
  }

  for (const lessons of await byRange(notes)) {
    ranges.push({ ...groupOf(lessons[0]!), from: files.length, to: files.length + lessons.length });
    await pace();
    for (const lesson of rankLessons(lessons)) {
      onNote();
      const { counts, length } = countTerms(lesson);
      const base = postingBase(files.length, length);
      counts.forEach((count, term) => post(term, withStrength(base, saturation(count, length))));
      addEntry(recordOf(lesson, fileAt.get(lesson.path)!), keysOf(lesson), storedTextOf(lesson));
      await pace();
    }
  }
  const buckets = await bucketsOf(postings);
  const header: SegmentHeader = { entries: files.length, buckets: buckets.length, ranges };
  const bytes = await packBlocks([jsonBlock(header), jsonBlock(files), ...buckets, ...entryBlocks], pace);
  return { bytes, ranges };
}
