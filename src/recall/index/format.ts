// An index is a manifest and a few segments. A segment never changes: an edited note goes into a new one, and the
// manifest lists its old entry as dropped. Small segments are merged as they pile up.
// The manifest is replaced last, so a crash leaves the previous index whole. Within a segment, lessons are ordered by
// project and platform, so that scope is a few ranges and applies before anything is ranked.
import type { Agent } from '../../machine/agents';
import type { Lesson, Platform } from '../../notes/lesson';
import type { Summary } from '../../notes/summary';
import type { FileEntry, PathTime } from '../../vault/listing';

/** What recall knows of a lesson without opening its note. It holds nothing that must stay inside a project. */
export interface IndexedLesson
  extends
    FileEntry,
    Pick<
      Lesson,
      | 'id'
      | 'title'
      | 'kind'
      | 'project'
      | 'platform'
      | 'avoid'
      | 'avoidIn'
      | 'error'
      | 'seen'
      | 'seenAt'
      | 'pinned'
      | 'needsCheck'
    > {
  summary: Summary;
  appliesWhen: string[];
  /** Command prefixes that it must arrive before: its own, or those of the actions that it names. */
  before: string[];
  /** Recalled only on a close match, and marked as such. */
  unconfirmed?: boolean;
  /** `YYYY-MM-DD`: when it was last seen, else when its note was saved. */
  date: string;
}

/** A note that was duplicated and then rewritten keeps its id, and is another lesson all the same. */
export const identityOf = ({ id, title }: IndexedLesson): string => `${id}\n${title}`;

/** Who may see a lesson. */
export interface Audience {
  project?: string;
  learnedIn?: string;
  platform?: Platform;
  machine?: string;
  agent?: Agent;
}

/** Entries `from` up to `to` share one audience, and are in order of rank. */
export interface Range extends Audience {
  /** They tell Claude what to do or not to do: every kind but knowledge. */
  directive: boolean;
  from: number;
  to: number;
}

/** Enough to tell whether an entry is out of date. A copy's id changes when its original goes. */
export type IndexedFile = FileEntry & Pick<Lesson, 'id'>;

export interface SegmentHeader {
  entries: number;
  buckets: number;
  ranges: Range[];
}

/** A project, by what notes call it. */
export interface Owner {
  keys: string[];
  confidential: boolean;
}

export interface Manifest {
  root: string;
  /** What the vault looked like to the refresh that made it. */
  stamp?: string;
  /** `dropped` is in ascending order. */
  segments: { name: string; dropped: number[] }[];
  owners: [name: string, owner: Owner][];
  /** The folders of notes, from before they were last listed. */
  folders: PathTime[];
  /** The projects' hubs and their folder, from before they were last read. */
  hubs: PathTime[];
}

export const HEADER_BLOCK = 0;
export const FILES_BLOCK = 1;
export const bucketBlock = (bucket: number): number => 2 + bucket;
export const recordBlock = (buckets: number, entry: number): number => bucketBlock(buckets) + 2 * entry;
export const textBlock = (buckets: number, entry: number): number => recordBlock(buckets, entry) + 1;
export const bucketOf = (term: number, buckets: number): number => (term >>> 0) % buckets;

/** Terms are stored as 32-bit FNV-1a hashes. */
export function termOf(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** Exact look-ups share the dictionary with words, under terms that no text can produce. */
export type KeyKind = 'path' | 'name' | 'file' | 'guard' | 'before' | 'phrase' | 'start';
export const keyOf = (kind: KeyKind, value = ''): number => termOf(`${kind} ${value.normalize('NFC').toLowerCase()}`);

/** A path as `files` and a tool call both spell it, once it is relative to the project. */
export const fileKey = (file: string): number => keyOf('file', file.replaceAll('\\', '/').replace(/^\.\/|\/$/g, ''));

/** The words of a command line or an `avoid`, cut so finely that quoting and paths make no difference. */
export const commandWords = (command: string): string[] => command.toLowerCase().match(/[\w\u00c0-\uffff]+/g) ?? [];

// A posting is one word: the entry (16 bits), the term's strength in the note (8), and the note's length (8).
export const ENTRY_MASK = 0xffff;
export const STRENGTH_SHIFT = 16;
export const STRENGTH_MASK = 0xff;
export const STRENGTH_UNIT = 0.01;
const LENGTH_SHIFT = 24;
const STEPS_PER_DOUBLING = 12;

/** The part that all of a note's postings share. */
export const postingBase = (entry: number, length: number): number =>
  entry | (Math.round(Math.log2(length + 1) * STEPS_PER_DOUBLING) << LENGTH_SHIFT);
export const withStrength = (base: number, strength: number): number =>
  base | (Math.ceil(strength / STRENGTH_UNIT) << STRENGTH_SHIFT);

export const entryIn = (posting: number): number => posting & ENTRY_MASK;
export const strengthIn = (posting: number): number => ((posting >> STRENGTH_SHIFT) & STRENGTH_MASK) * STRENGTH_UNIT;
export const lengthIn = (posting: number): number => 2 ** ((posting >>> LENGTH_SHIFT) / STEPS_PER_DOUBLING) - 1;
