import { pacer } from '../../machine/pace';
import type { VaultFolder } from '../../vault/folder';
import { appendRecord, loadRecords, type Recorded } from '../../vault/records';
import { asList } from '../../vault/values';
import { asReason, type Refusal, type Skip } from '../reasons';

export interface Finished {
  event: 'finished';
  hash: string;
  /** The names under which a later version of it may arrive. */
  origins: string[];
  /** A hash of the session, for when several have this very text. Format 1 fixed the name. */
  witness?: string;
  /** Why the extractor was not called. */
  skipped?: Skip;
  /** The heuristic and triage were skipped, so `--force` would read nothing more. */
  final?: boolean;
  /** The ids of the lessons that it added or added to. */
  lessons?: string[];
  /** Why candidates became no lesson. */
  dropped?: Refusal[];
}

export interface Failed {
  event: 'failed';
  hash: string;
  code: string;
  message: string;
  /** The source itself is at fault, so that this uses up one of its attempts. */
  own: boolean;
}

/**
 * The `sources` records. They are synced while `raw/` may not be, so that they name a source by hash alone. What they
 * add up to never depends on their order, which a wrong clock can change.
 */
type SourceEvent =
  | Finished
  | Failed
  | { event: 'moved'; hash: string; origins: string[] }
  | { event: 'retried'; hash: string; forgiven: number }
  | { event: 'held' | 'released'; hashes: string[] }
  | { event: 'adopted'; hashes: string[]; turn: number };

export interface Past {
  finished?: Recorded<Finished>;
  failures: Recorded<Failed>[];
  /** How many of its own failures no longer count. */
  forgiven: number;
  held?: boolean;
  released?: boolean;
  /** The device that took it over from the one that captured it. */
  adopted?: { device: string; turn: number };
}

export interface SourceRecords {
  of(hash: string): Past;
  /** The finished versions of one file or conversation. */
  versions(origin: string): ReadonlySet<string>;
  record(event: SourceEvent): void;
}

const withCodes = (record: Recorded<Finished>): Recorded<Finished> => ({
  ...record,
  skipped: record.skipped && asReason(record.skipped),
  dropped: Array.isArray(record.dropped) ? record.dropped.map(asReason) : undefined,
});

export async function readSourceRecords(vaultFolder: VaultFolder): Promise<SourceRecords> {
  const pasts = new Map<string, Past>();
  const origins = new Map<string, Set<string>>();

  const versions = (origin: string): Set<string> => origins.get(origin) ?? new Set();

  function of(hash: string): Past {
    const past = pasts.get(hash) ?? { failures: [], forgiven: 0 };
    pasts.set(hash, past);
    return past;
  }

  function add(record: Recorded<SourceEvent>): void {
    if ('origins' in record) {
      for (const origin of asList(record.origins)) origins.set(origin, versions(origin).add(record.hash));
    }
    const hashes = 'hash' in record ? [record.hash] : record.hashes;
    for (const past of Array.isArray(hashes) ? hashes.map(of) : []) {
      if (record.event === 'finished' && !past.finished?.final) past.finished = withCodes(record);
      if (record.event === 'failed') past.failures.push(record);
      if (record.event === 'retried' && record.forgiven > past.forgiven) past.forgiven = record.forgiven;
      if (record.event === 'held') past.held = true;
      if (record.event === 'released') past.released = true;
      if (record.event === 'adopted' && record.turn > (past.adopted?.turn ?? 0)) past.adopted = record;
    }
  }

  const records = await loadRecords<SourceEvent>(vaultFolder, 'sources');
  const pace = pacer();
  for (const record of records) {
    add(record);
    await pace();
  }
  return {
    of,
    versions,
    record: (event) => add(appendRecord(vaultFolder, 'sources', event)),
  };
}
