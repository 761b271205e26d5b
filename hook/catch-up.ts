import { setTimeout as sleep } from 'node:timers/promises';
import { isLocked } from '../src/machine/lock';
import { updateIndex } from '../src/recall/update-index';
import type { VaultFolder } from '../src/vault/folder';
import { startDetached } from './start-runner';

/** More notes than this are read in the background, and the session makes do with the index as it is. */
const FEW_NOTES = 200;
/** How long an event waits for the index. */
const PATIENCE_MS = 2000;
/** How long it waits for another process, which is taking in a few notes if it ends by then, and else very many. */
const RIVAL_PATIENCE_MS = 400;
const POLL_MS = 20;

async function update(vaultFolder: VaultFolder, changed: string[] | undefined): Promise<void> {
  for (let waited = 0; !changed && isLocked(vaultFolder.machine, 'index'); waited += POLL_MS) {
    if (waited >= RIVAL_PATIENCE_MS) return;
    await sleep(POLL_MS);
  }
  const { deferred } = await updateIndex(vaultFolder, { changed, maxNotes: FEW_NOTES });
  if (deferred) void startDetached(vaultFolder.machine, ['reindex', '--changed']);
}

export const catchUp = (vaultFolder: VaultFolder, changed?: string[]): Promise<void> =>
  Promise.race([update(vaultFolder, changed), sleep(PATIENCE_MS)]);
