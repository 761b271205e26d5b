import type { SourceEntry } from '../../ingest/scan';
import type { Budget } from '../../models/budget';
import type { NoteStore } from '../../notes/note-store';
import type { Stop } from '../queue/halt';
import { isLive, type Queued } from '../queue/plan';
import type { Outcome } from './source';

export interface RunOptions {
  /** A host's open note store. */
  noteStore?: NoteStore;
  /** Dollars; replaces today's cap. */
  budget?: number;
  /** Dollars for past sessions, apart from the daily cap. Giving it is the go-ahead for them. */
  backfillBudget?: number;
  /** Skips the heuristic and triage, never dedup. */
  force?: boolean;
  /** Lists what would be done, and neither calls a model nor writes in the vault. */
  dryRun?: boolean;
  /** The user asked for all of `raw/`: parked and held sources and other devices' too, even during a pause. */
  explicit?: boolean;
  /** The user asked for these files. Live slices are still taken. */
  only?: string[];
  /** The user asked for what is due. The run waits for the lock, and reads a file that was edited a moment ago. */
  now?: boolean;
  /** The digests and project hubs that are open in an editor, and so are left alone. */
  leave?: () => string[];
  apiKey?: string;
  fetch?: typeof fetch;
  /** Stops the run. The call under way is paid for already, so it is finished and kept. The rest waits for the user. */
  signal?: AbortSignal;
  /** Given with `signal` when the host is closing. The call under way is broken off, and the next run goes on. */
  abandon?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface RunReport {
  /** Another runner was at work, and will see whatever this one would have. */
  busy: boolean;
  outcomes: Outcome[];
  failures: { path: string; title: string; code: string; message: string }[];
  /** How many sources are still queued, whatever they wait for. */
  waiting: number;
  /** Dollars. */
  spent: number;
  stopped?: Stop;
  /** Of a dry run. */
  planned: { path: string; title: string; estimate: number }[];
  unreadable: { path: string; reason: string }[];
  /** Files that are still being written or copied. */
  unsettled: string[];
  /** Dropped files that hold a secret, which is never sent. */
  secrets: string[];
}

/** What a run's options mean for each source. */
export interface RunScope {
  /** Somebody is waiting for this run, so that it waits for the lock and ignores a pause. */
  isAsked: boolean;
  isForced: (entry: SourceEntry) => boolean;
  takes: (queued: Queued) => boolean;
}

/** What the parts of one run share. */
export interface RunSetting {
  options: RunOptions;
  scope: RunScope;
  key: string | undefined;
  budgets: { daily: Budget; backfill?: Budget };
  report: RunReport;
}

export function runScopeOf({ only, explicit, force, backfillBudget }: RunOptions): RunScope {
  const named = only && new Set(only.map((path) => path.normalize('NFC')));
  const isNamed = ({ path }: SourceEntry): boolean => named?.has(path.normalize('NFC')) ?? true;
  const isBackfill = backfillBudget !== undefined;
  return {
    isAsked: Boolean(explicit || only || isBackfill),
    isForced: (entry) => Boolean(force) && isNamed(entry),
    takes({ entry, obstacle }) {
      if (named) return isNamed(entry) || (!obstacle && isLive(entry));
      if (obstacle === 'declined') return false;
      return (
        !obstacle || Boolean(explicit) || (isBackfill && entry.arrival === 'backfill' && obstacle !== 'other-device')
      );
    },
  };
}
