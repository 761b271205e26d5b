// The queue as the last run left it. Until something changes, nobody needs to read every source's records.
import fs from 'node:fs';
import type { Scan, SourceEntry } from '../../ingest/scan';
import { readJson, writeJson } from '../../machine/files';
import { buildId, cachePath } from '../../machine/machine';
import { quickHash } from '../../notes/quick-hash';
import { sumOfFiles } from '../../refresh/stamp';
import type { VaultFolder } from '../../vault/folder';
import { listFiles } from '../../vault/listing';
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

/** Differs whenever a source, a record or a setting does. It opens no source and no record. */
export async function queueStamp(vaultFolder: VaultFolder): Promise<string> {
  const { machine, root } = vaultFolder;
  let sum = quickHash(JSON.stringify([root, machine.config, ...readSetAside(machine, 'declined')]));
  for (const folder of ['raw', 'records/sources', 'records/devices'])
    sum += sumOfFiles(await listFiles(vaultFolder, folder));
  return `${buildId()} ${sum}`;
}

export function snapshotOf(vaultFolder: VaultFolder, scan: Scan, history: SourceRecords): QueueSnapshot {
  const { sources, unreadable, secrets } = scan;
  const open = planQueue(vaultFolder, sources, history).map(({ entry }) => entry);
  const pasts = Object.fromEntries(open.map(({ hash }) => [hash, history.of(hash)]));
  const ended = endedSources(vaultFolder.machine, sources, history).filter(({ skipped }, at) => skipped ?? at < RECENT);
  return { unreadable, secrets, open, pasts, ended };
}

/** Undefined if anything has changed since. */
export async function readSnapshot(vaultFolder: VaultFolder): Promise<QueueSnapshot | undefined> {
  const snapshot = readJson<(QueueSnapshot & { stamp: string }) | null>(snapshotFile(vaultFolder));
  return snapshot && snapshot.stamp === (await queueStamp(vaultFolder)) ? snapshot : undefined;
}

/** `stamp` must be from before the sources and records were read. */
export const writeSnapshot = (vaultFolder: VaultFolder, snapshot: QueueSnapshot, stamp: string): void =>
  writeJson(snapshotFile(vaultFolder), { ...snapshot, stamp });

/** It holds the titles of sources, so it must not outlive them. */
export const dropSnapshot = (vaultFolder: VaultFolder): void => fs.rmSync(snapshotFile(vaultFolder), { force: true });
