// The queue as the last run left it. Until something changes, nobody needs to read every source's records.
import fs from 'node:fs';
import type { Scan, SourceEntry } from '../../ingest/scan';
import { namesIn, readJson, writeJson } from '../../machine/files';
import { buildId, cachePath } from '../../machine/machine';
import { quickHash } from '../../notes/quick-hash';
import { sumOfFiles } from '../../refresh/stamp';
import type { VaultFolder } from '../../vault/folder';
import { listFiles, timeOf } from '../../vault/listing';
import type { Past, SourceRecords } from './history';
import { endedSources, RECENT, type Ended } from './outcomes';
import { planQueue } from './plan';
import { readSetAside } from './set-aside';

export interface QueueSnapshot extends Pick<Scan, 'unreadable' | 'secrets'> {
  /** The sources that still need work. */
  open: SourceEntry[];
  /** Their records, by hash. */
  pasts: Record<string, Past>;
  /** The latest sources and all the skipped ones, newest first. */
  ended: Ended[];
  /** The day on which a run found nothing to do. The next day's has slices to expire. */
  idleOn?: string;
}

const snapshotFile = ({ machine }: VaultFolder): string => cachePath(machine, 'queue.json');

const DAY_FOLDER = /^\d{4}-\d\d-\d\d$/;
const RECENT_DAY_FOLDERS = 7;

/** `quick` goes by the time of each older day's folder, so it misses a slice there that was edited in place. */
type Look = 'full' | 'quick';
export type QueueStamps = Record<Look, string>;

/** Differs whenever a source, a record or a setting does. It opens no source and no record. */
async function stampOf(vaultFolder: VaultFolder, look: Look): Promise<string> {
  const { machine, root } = vaultFolder;
  const days = look === 'quick' ? namesIn(`${root}/raw`).filter((name) => DAY_FOLDER.test(name)) : [];
  const older = new Set(
    days
      .sort()
      .slice(0, -RECENT_DAY_FOLDERS)
      .map((day) => `raw/${day}`),
  );
  const times = [...older].map((folder) => timeOf(vaultFolder, folder));
  let sum = quickHash(JSON.stringify([root, machine.config, times, ...readSetAside(machine, 'declined')]));
  for (const folder of ['raw', 'records/sources', 'records/devices'])
    sum += sumOfFiles(await listFiles(vaultFolder, folder, (inner) => !older.has(inner)));
  return `${buildId()} ${sum}`;
}

export const queueStamps = async (vaultFolder: VaultFolder): Promise<QueueStamps> => ({
  quick: await stampOf(vaultFolder, 'quick'),
  full: await stampOf(vaultFolder, 'full'),
});

export function snapshotOf(vaultFolder: VaultFolder, scan: Scan, history: SourceRecords): QueueSnapshot {
  const { sources, unreadable, secrets } = scan;
  const open = planQueue(vaultFolder, sources, history).map(({ entry }) => entry);
  const pasts = Object.fromEntries(open.map(({ hash }) => [hash, history.of(hash)]));
  const ended = endedSources(vaultFolder.machine, sources, history).filter(({ skipped }, at) => skipped ?? at < RECENT);
  return { unreadable, secrets, open, pasts, ended };
}

/** Undefined if anything has changed since. */
export async function readSnapshot(vaultFolder: VaultFolder, look: Look = 'full'): Promise<QueueSnapshot | undefined> {
  const snapshot = readJson<(QueueSnapshot & QueueStamps) | null>(snapshotFile(vaultFolder));
  return snapshot && snapshot[look] === (await stampOf(vaultFolder, look)) ? snapshot : undefined;
}

/** `stamps` must be from before the sources and records were read. */
export const writeSnapshot = (vaultFolder: VaultFolder, snapshot: QueueSnapshot, stamps: QueueStamps): void =>
  writeJson(snapshotFile(vaultFolder), { ...snapshot, ...stamps });

/** It holds the titles of sources, so it must not outlive them. */
export const dropSnapshot = (vaultFolder: VaultFolder): void => fs.rmSync(snapshotFile(vaultFolder), { force: true });
