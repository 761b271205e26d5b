import type { FileEntry } from '../../vault/listing';
import type { Changes } from './changes';
import type { Segment } from './segment';

/** Bounds the memory of a build. */
export const SEGMENT_NOTES = 25_000;
/** A segment is folded into the new one while it is at most this many times as large, which keeps their number low. */
const FOLD_RATIO = 4;

export interface Plan {
  kept: { segment: Segment; dropped: number[] }[];
  /** The changed notes, and those of the segments that are not kept. */
  toRead: FileEntry[];
  /** How many notes the index holds afterwards. */
  notes: number;
}

/** Replaces segments that are small or mostly out of date, as far as `maxNotes` leaves room. */
export function planUpdate(segments: Segment[], changes: Changes, maxNotes: number): Plan {
  const plan: Plan = { kept: [], toRead: changes.toRead, notes: changes.toRead.length };
  const sized = segments.map((segment, number) => {
    const dropped = changes.dropped[number]!;
    return { segment, dropped, live: segment.header.entries - dropped.size };
  });
  for (const { segment, dropped, live } of sized.sort((a, b) => a.live - b.live)) {
    const isSmall = live <= plan.toRead.length * FOLD_RATIO && live < SEGMENT_NOTES / 2;
    if ((isSmall || live < dropped.size) && plan.toRead.length + live <= maxNotes) {
      plan.toRead = plan.toRead.concat(segment.files().filter((_, entry) => !dropped.has(entry)));
    } else {
      plan.kept.push({ segment, dropped: [...dropped].sort((a, b) => a - b) });
    }
    plan.notes += live;
  }
  return plan;
}
