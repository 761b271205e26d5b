import { pacer } from '../../machine/pace';
import { isUnchanged } from '../../vault/listing';
import type { ServedNote } from './build-segment';
import type { Segment } from './segment';

/** Bounds the memory of a build. */
export const SEGMENT_NOTES = 25_000;
/** A segment is folded into the new one while it is at most this many times as large, which keeps their number low. */
const FOLD_RATIO = 4;

export interface IndexPlan {
  /** `dropped` are the entries that are out of date, those dropped earlier included. */
  kept: { segment: Segment; dropped: number[] }[];
  /** The new and edited notes, and those of the segments that are not kept. */
  toIndex: ServedNote[];
}

/** Compares the index with the notes, and replaces the segments that are small or mostly out of date. */
export async function planUpdate(segments: Segment[], notes: ServedNote[]): Promise<IndexPlan> {
  const pace = pacer();
  const unindexed = new Map(notes.map((note) => [note.path, note]));
  const compared = segments.map((segment) => ({ segment, dropped: [] as number[], live: [] as ServedNote[] }));
  for (const { segment, dropped, live } of compared) {
    const droppedEarlier = new Set(segment.dropped);
    for (const [entry, indexed] of segment.files().entries()) {
      const note = droppedEarlier.has(entry) ? undefined : unindexed.get(indexed.path);
      if (note?.lesson.id === indexed.id && isUnchanged(indexed, note)) {
        live.push(note);
        unindexed.delete(note.path);
      } else dropped.push(entry);
      const pause = pace();
      if (pause) await pause;
    }
  }

  const plan: IndexPlan = { kept: [], toIndex: [...unindexed.values()] };
  for (const { segment, dropped, live } of compared.sort((a, b) => a.live.length - b.live.length)) {
    const isSmall = live.length <= plan.toIndex.length * FOLD_RATIO && live.length < SEGMENT_NOTES / 2;
    if (isSmall || live.length < dropped.length) plan.toIndex = plan.toIndex.concat(live);
    else plan.kept.push({ segment, dropped });
  }
  return plan;
}
