import { withheldBy } from '../../history/withheld';
import type { SourceEntry } from '../../ingest/scan';
import { ARRIVALS } from '../../ingest/source';
import type { Config } from '../../machine/config';
import { estimateCost } from '../../models/prices';
import type { VaultFolder } from '../../vault/folder';
import { takerOfDropped } from './devices';
import { LONGEST_WAIT_MS } from './due';
import type { SourceRecords, Past } from './history';
import { readSetAside, type SetAside } from './set-aside';

/** Why a runner that nobody asked leaves a source alone. */
export type Obstacle = 'other-device' | 'parked' | 'backfill' | 'go-ahead' | 'retry' | SetAside;

export interface Queued {
  entry: SourceEntry;
  obstacle?: Obstacle;
}

/** A source is parked once it has used up its attempts; these are the waits between them. */
const BACKOFF_MS = [5 * 60_000, LONGEST_WAIT_MS];

/** More than this at once is a bulk arrival, which waits for the user's go-ahead. */
const BULK = { sources: 20, dollars: 0.5 };

export const ownFailures = (past: Past): number => past.failures.filter(({ own }) => own).length;

export const estimateFor = (config: Config, queued: Queued[]): number =>
  estimateCost(
    config,
    queued.reduce((sum, { entry }) => sum + entry.characters, 0),
    queued.length,
  );

/** Under its own hash, or under one that it had before an upgrade. */
export const finishOf = (
  { hash, formerHashes = [] }: SourceEntry,
  history: Pick<SourceRecords, 'of'>,
): Past['finished'] => [hash, ...formerHashes].map((one) => history.of(one).finished).find(Boolean);

/** A declined source waits for nothing. It stays in the plan only so that a later backfill can offer it. */
export const isWaiting = ({ obstacle }: Queued): boolean => obstacle !== 'declined';

export const isLive = ({ arrival }: SourceEntry): boolean => arrival === 'saved' || arrival === 'live';

const attemptsOf = (past: Past): number => ownFailures(past) - past.forgiven;

/** When a source may be tried again. A failure that lies in the future was dated by a clock that has since been put back. */
export function retryTime(past: Past): number {
  const failed = Date.parse(past.failures.at(-1)?.at ?? '');
  return failed <= Date.now() ? failed + (BACKOFF_MS[attemptsOf(past) - 1] ?? 0) : 0;
}

function obstacleOf(entry: SourceEntry, past: Past, isMine: boolean, setAside?: SetAside): Obstacle | undefined {
  if (!isMine) return 'other-device';
  if (setAside && !(setAside === 'declined' && isLive(entry))) return setAside;
  if (attemptsOf(past) > BACKOFF_MS.length) return 'parked';
  if (entry.arrival === 'backfill' && !past.released) return 'backfill';
  if (past.held && !past.released && !isLive(entry)) return 'go-ahead';
  return retryTime(past) > Date.now() ? 'retry' : undefined;
}

/** Oldest first within each kind of arrival, so that a newer lesson is the one that supersedes. */
function inTurn(entries: SourceEntry[], history: Pick<SourceRecords, 'of'>): SourceEntry[] {
  // A source that keeps failing goes last, whoever is to blame, so that it cannot block the others.
  const rank = ({ hash, arrival }: SourceEntry): number =>
    ARRIVALS.indexOf(arrival) + (history.of(hash).failures.length > 1 ? ARRIVALS.length : 0);
  return entries
    .map((entry) => ({ entry, rank: rank(entry), time: Date.parse(entry.date) || 0 }))
    .sort((a, b) => a.rank - b.rank || a.time - b.time || (a.entry.path < b.entry.path ? -1 : 1))
    .map(({ entry }) => entry);
}

/**
 * The sources that still need work, one for each hash, in the order of their turn. A source that a gate turned away
 * is among them again if it `isForced` or was saved; one that reached the extractor never is.
 */
export function planQueue(
  vaultFolder: VaultFolder,
  entries: SourceEntry[],
  history: Pick<SourceRecords, 'of'>,
  isForced: (entry: SourceEntry) => boolean = () => false,
): Queued[] {
  const { config } = vaultFolder.machine;
  const taker = takerOfDropped(vaultFolder);
  const isWithheld = withheldBy(vaultFolder.machine);
  const open = entries.filter((entry) => {
    const finished = finishOf(entry, history);
    const isOpen = !finished || (!finished.final && (entry.arrival === 'saved' || isForced(entry)));
    return isOpen && !isWithheld(entry);
  });

  const stopped = readSetAside(vaultFolder.machine, 'stopped');
  const declined = readSetAside(vaultFolder.machine, 'declined');
  const queue = new Map<string, Queued>();
  for (const entry of inTurn(open, history)) {
    if (queue.has(entry.hash) && !isForced(entry)) continue;
    const past = history.of(entry.hash);
    const payer = entry.device === undefined ? taker : (past.adopted?.device ?? entry.device);
    const setAside = declined.has(entry.hash) ? 'declined' : stopped.has(entry.hash) ? 'stopped' : undefined;
    queue.set(entry.hash, { entry, obstacle: obstacleOf(entry, past, payer === config.device, setAside) });
  }

  const arrivals = [...queue.values()].filter(
    ({ entry, obstacle }) => !obstacle && !isLive(entry) && !history.of(entry.hash).released,
  );
  if (arrivals.length > BULK.sources || estimateFor(config, arrivals) > BULK.dollars) {
    for (const arrival of arrivals) arrival.obstacle = 'go-ahead';
  }
  return [...queue.values()];
}
