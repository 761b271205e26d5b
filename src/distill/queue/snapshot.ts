// A run that leaves nothing to do says so here, and until something changes nobody needs to read every source's records.
import fs from 'node:fs';
import type { Scan } from '../../ingest/scan';
import { readJson, writeJson } from '../../machine/files';
import { buildId, cachePath } from '../../machine/machine';
import { quickHash } from '../../notes/quick-hash';
import { sumOfFiles } from '../../refresh/stamp';
import { localDay } from '../../text/dates';
import type { VaultFolder } from '../../vault/folder';
import { listFiles } from '../../vault/listing';
import { RECENT, type Ended } from './outcomes';
import { readSetAside } from './set-aside';

export interface IdleQueue extends Pick<Scan, 'unreadable' | 'secrets'> {
  stamp: string;
  /** The latest sources and all the skipped ones, newest first. */
  ended: Ended[];
}

const idleFile = ({ machine }: VaultFolder): string => cachePath(machine, 'idle-queue.json');

/** Differs whenever a source, a record, a setting or the day does. It opens no source and no record. */
export async function queueStamp(vaultFolder: VaultFolder): Promise<string> {
  const { machine, root } = vaultFolder;
  let sum = quickHash(JSON.stringify([root, machine.config, ...readSetAside(machine, 'declined')]));
  for (const folder of ['raw', 'records/sources', 'records/devices'])
    sum += sumOfFiles(await listFiles(vaultFolder, folder));
  return `${buildId()} ${localDay()} ${sum}`;
}

/** Undefined unless the queue is known to be empty. */
export async function readIdleQueue(vaultFolder: VaultFolder): Promise<IdleQueue | undefined> {
  const idle = readJson<IdleQueue | null>(idleFile(vaultFolder));
  return idle && idle.stamp === (await queueStamp(vaultFolder)) ? idle : undefined;
}

/** `stamp` must be from before the sources and records were read. */
export function writeIdleQueue(vaultFolder: VaultFolder, { stamp, unreadable, secrets, ended }: IdleQueue): void {
  const shown = ended.filter(({ skipped }, at) => skipped ?? at < RECENT);
  writeJson(idleFile(vaultFolder), { stamp, unreadable, secrets, ended: shown });
}

/** It holds the titles of sources, so it must not outlive them. */
export const dropIdleQueue = (vaultFolder: VaultFolder): void => fs.rmSync(idleFile(vaultFolder), { force: true });
