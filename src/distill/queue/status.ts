import type { Scan } from '../../ingest/scan';
import type { Machine } from '../../machine/machine';
import { whyNoCall } from '../../models/client-env';
import { chooseKey } from '../../models/payer';
import { dollars } from '../../models/prices';
import { openNoteStore, type NoteStore } from '../../notes/note-store';
import type { WritableVaultFolder } from '../../vault/writer';
import { explainReason, type Skip } from '../reasons';
import { lastFailure, stopFor, type Stop } from './halt';
import { readSourceRecords, type Failed, type Past, type SourceRecords } from './history';
import { briefly, endedSources, RECENT, type Ended } from './outcomes';
import { estimateFor, isWaiting, planQueue, type Obstacle, type Queued } from './plan';
import { readSnapshot, snapshotOf } from './snapshot';
import { isBackfilling, isDistilling } from '../runner/lock';
import type { Outcome } from '../runner/source';

/** `turn` is a source that nothing holds up; `failure` is any stop that has no code of its own here. */
export type WaitCode = Exclude<Obstacle, 'parked' | 'declined'> | 'turn' | 'cap' | 'usage-limit' | 'key' | 'failure';

export interface Waiting {
  on: WaitCode;
  /** Of the failure behind it, if there is one. */
  code?: string;
  message: string;
  paths: string[];
  count: number;
  /** Dollars, if no gate turns any of it away. */
  estimate: number;
}

export interface QueueStatus {
  running: boolean;
  /** Why no call can be made now, whatever is waiting. */
  stop?: Stop;
  waiting: Waiting[];
  parked: { path: string; title: string; code: string; message: string }[];
  /** Newest first. */
  skipped: { path: string; title: string; code: Skip; reason: string }[];
  /** Newest first. */
  recent: (Outcome & { at: string })[];
  unreadable: Scan['unreadable'];
  /** Files that are still being written or copied. */
  unsettled: string[];
  /** Dropped files that hold a secret, which is never sent. */
  secrets: string[];
}

export const queueLength = ({ waiting, parked }: QueueStatus): number =>
  waiting.reduce((sum, { count }) => sum + count, parked.length);

/** Loaded late, because status seldom needs the readers. */
const scanRaw = async (vaultFolder: WritableVaultFolder): Promise<Scan> =>
  (await import('../../ingest/scan')).scanRaw(vaultFolder);

const STOP_CODES: Record<string, WaitCode> = { cap: 'cap', 'usage-limit': 'usage-limit', 'no-key': 'key' };

function currentStop(machine: Machine, apiKey: string | undefined): Stop | undefined {
  const key = chooseKey(machine, { apiKey });
  const obstacle = whyNoCall(machine, key);
  return lastFailure(machine, key) ?? (obstacle && stopFor(obstacle));
}

function groupWaiting(
  machine: Machine,
  queue: Queued[],
  history: Pick<SourceRecords, 'of'>,
  stop: Stop | undefined,
): Waiting[] {
  const behind = (obstacle?: Obstacle): Queued[] => queue.filter((queued) => queued.obstacle === obstacle);
  const [held, failed, past] = [behind('go-ahead'), behind('retry'), behind('backfill')];
  const failureOf = ([first]: Queued[]): Failed | undefined => history.of(first?.entry.hash ?? '').failures.at(-1);
  const [underWay, unfinished] = isBackfilling(machine) ? [past, []] : [[], past];
  const cost = dollars(estimateFor(machine.config, held));
  const groups: [WaitCode, Queued[], string, string?][] = [
    [
      stop ? (STOP_CODES[stop.reason] ?? 'failure') : 'turn',
      behind(),
      stop?.message ?? 'Next in the queue.',
      stop?.reason,
    ],
    ['turn', underWay, 'Past sessions, being read now.'],
    ['retry', failed, `Waiting for another attempt. ${failureOf(failed)?.message}`, failureOf(failed)?.code],
    ['stopped', behind('stopped'), 'You stopped distilling. Run `casebook distill`, or resume in Obsidian.'],
    [
      'backfill',
      unfinished,
      `Left from past sessions. Run \`casebook backfill\`, or resume in Obsidian. ${failureOf(unfinished)?.message ?? ''}`.trim(),
      failureOf(unfinished)?.code,
    ],
    ['go-ahead', held, `Waiting for your go-ahead, at about ${cost}. Run \`casebook distill\`, or agree in Obsidian.`],
    ['other-device', behind('other-device'), 'Left to another device. `casebook distill` does the work here instead.'],
  ];
  return groups
    .filter(([, members]) => members.length > 0)
    .map(([on, members, message, code]) => ({
      on,
      code,
      message,
      paths: [...new Set(members.map(({ entry }) => entry.path))],
      count: members.length,
      estimate: estimateFor(machine.config, members),
    }));
}

function pastOutcomes(
  outcomes: Ended[],
  noteStore: NoteStore,
  limit = RECENT,
): Pick<QueueStatus, 'skipped' | 'recent'> {
  return {
    skipped: outcomes.flatMap(({ path, title, skipped }) =>
      skipped ? { path, title, code: skipped, reason: explainReason(skipped) } : [],
    ),
    recent: outcomes.slice(0, limit).map(({ at, path, title, skipped, dropped = [], lessons: ids = [] }) => {
      const lessons = ids.flatMap((id) => noteStore.byId(id) ?? []).map(briefly);
      return {
        at,
        path,
        title,
        skipped,
        lessons,
        dropped: lessons.length < ids.length ? [...dropped, 'gone' as const] : dropped,
      };
    }),
  };
}

/** What came of those of the files that are finished, whichever run took them. */
export async function outcomesOf(noteStore: NoteStore, paths: string[]): Promise<Outcome[]> {
  const { vaultFolder } = noteStore;
  const wanted = new Set(paths.map((path) => path.normalize('NFC')));
  const entries = (await scanRaw(vaultFolder)).sources.filter(({ path }) => wanted.has(path.normalize('NFC')));
  await noteStore.reload();
  const ended = endedSources(vaultFolder.machine, entries, await readSourceRecords(vaultFolder));
  return pastOutcomes(ended, noteStore, Infinity).recent;
}

/** Changes nothing in the vault. `apiKey` is the key that the host would pay with. */
export async function queueStatus(
  vaultFolder: WritableVaultFolder,
  { noteStore, apiKey }: { noteStore?: NoteStore; apiKey?: string } = {},
): Promise<QueueStatus> {
  const { machine } = vaultFolder;
  const [running, stop] = [isDistilling(machine), currentStop(machine, apiKey)];
  const notes = noteStore ?? (await openNoteStore(vaultFolder));
  let snapshot = await readSnapshot(vaultFolder, 'quick');
  let unsettled: string[] = [];
  if (!snapshot) {
    const scan = await scanRaw(vaultFolder);
    [snapshot, unsettled] = [snapshotOf(vaultFolder, scan, await readSourceRecords(vaultFolder)), scan.waiting];
  }
  const { open, pasts, ended, unreadable, secrets } = snapshot;
  const history = { of: (hash: string): Past => pasts[hash] ?? { failures: [], forgiven: 0 } };
  const queue = planQueue(vaultFolder, open, history).filter(isWaiting);
  return {
    running,
    stop,
    waiting: groupWaiting(machine, queue, history, stop),
    parked: queue.flatMap(({ entry: { hash, path, title }, obstacle }) => {
      const failure = obstacle === 'parked' && history.of(hash).failures.findLast(({ own }) => own);
      return failure ? { path, title, code: failure.code, message: failure.message } : [];
    }),
    ...pastOutcomes(ended, notes),
    unreadable,
    unsettled,
    secrets,
  };
}
