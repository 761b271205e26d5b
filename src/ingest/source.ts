import type { Turn } from '../capture/turn';

/** How a source came to be in `raw/`, in the order in which the queue takes them. */
export const ARRIVALS = ['saved', 'live', 'dropped', 'imported', 'backfill'] as const;
export type Arrival = (typeof ARRIVALS)[number];

/** A slice or a dropped file, whatever its format. */
export interface Source {
  /** The file under `raw/` that lessons link to. */
  path: string;
  /** Of the turns alone, so that a renamed, copied or re-saved file is the same source. */
  hash: string;
  title: string;
  /** When the conversation took place, in ISO 8601; failing that, when the file was written. */
  date: string;
  arrival: Arrival;
  turns: Turn[];
  /** A project's key, or the name that the user gave in a property or folder. */
  project?: string;
  /** As `process.platform` names it. */
  os?: string;
  /** The device that captured a slice, which is the one that distils it. */
  device?: string;
  sessionId?: string;
}
