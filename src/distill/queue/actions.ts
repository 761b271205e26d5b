import { scanRaw } from '../../ingest/scan';
import type { WritableVaultFolder } from '../../vault/writer';
import { chooseThisDevice } from './devices';
import { liftHalt } from './halt';
import { readSourceRecords, type SourceRecords } from './history';
import { ownFailures, planQueue, type Obstacle } from './plan';
import { writeSetAside } from './set-aside';

async function hashesBehind(
  vaultFolder: WritableVaultFolder,
  history: SourceRecords,
  ...obstacles: Obstacle[]
): Promise<string[]> {
  return planQueue(vaultFolder, (await scanRaw(vaultFolder)).sources, history)
    .filter(({ obstacle }) => obstacle && obstacles.includes(obstacle))
    .map(({ entry }) => entry.hash);
}

/**
 * Gives every failed source its attempts again, puts stopped ones back, and ends any pause. Like the next two, it leaves
 * the work to a run.
 */
export async function retryParked(vaultFolder: WritableVaultFolder): Promise<number> {
  writeSetAside(vaultFolder.machine, 'stopped', []);
  const history = await readSourceRecords(vaultFolder);
  const hashes = await hashesBehind(vaultFolder, history, 'parked', 'retry');
  for (const hash of hashes) history.record({ event: 'retried', hash, forgiven: ownFailures(history.of(hash)) });
  liftHalt(vaultFolder.machine);
  return hashes.length;
}

/** The go-ahead: what is held now is worked through in the background, under the daily cap. */
export async function releaseHeld(vaultFolder: WritableVaultFolder): Promise<number> {
  const history = await readSourceRecords(vaultFolder);
  const hashes = await hashesBehind(vaultFolder, history, 'go-ahead');
  if (hashes.length > 0) history.record({ event: 'released', hashes });
  return hashes.length;
}

/** This device takes dropped files from now on, and the slices that other devices have left unfinished. */
export async function takeOver(vaultFolder: WritableVaultFolder): Promise<number> {
  const history = await readSourceRecords(vaultFolder);
  const hashes = await hashesBehind(vaultFolder, history, 'other-device');
  const turn = chooseThisDevice(vaultFolder);
  if (hashes.length > 0) history.record({ event: 'adopted', hashes, turn });
  return hashes.length;
}
