import type { View } from '../index/view';

/** For each segment by name, a byte an entry: zero for a lesson without a vector, else its cosine from 0 to 1. */
export type BySegment = Map<string, Uint8Array>;

/** How close in meaning each lesson is to each of the texts that the helper was asked about. */
export type Similarities = Map<string, BySegment>;

const UNRELATED = 0.25;

export const asByte = (cosine: number): number => 1 + Math.round(Math.max(0, Math.min(1, cosine)) * 254);

/** One text's cosines, for the entries of a view. */
export class Closeness {
  private readonly bytes: Uint8Array;

  constructor(
    private readonly view: View,
    bySegment: BySegment,
  ) {
    this.bytes = new Uint8Array(view.visible.length);
    for (const { segment, offset } of view.parts) this.bytes.set(bySegment.get(segment.name) ?? [], offset);
  }

  /** Undefined for a lesson that has no vector yet. */
  of(entry: number): number | undefined {
    const byte = this.bytes[entry];
    return byte ? (byte - 1) / 254 : undefined;
  }

  /** The closest visible entries, closest first, leaving out those that are plainly about something else. */
  nearest(limit: number): number[] {
    const { bytes, view } = this;
    const floor = asByte(UNRELATED);
    const related: number[] = [];
    for (let entry = 0; entry < bytes.length; entry++)
      if (bytes[entry]! > floor && view.visible[entry]) related.push(entry);
    return related.sort((a, b) => bytes[b]! - bytes[a]!).slice(0, limit);
  }
}

export function closenessOf(view: View, text: string, similarities: Similarities | undefined): Closeness | undefined {
  const bySegment = similarities?.get(text);
  return bySegment && new Closeness(view, bySegment);
}
