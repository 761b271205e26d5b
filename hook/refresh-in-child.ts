import type { VaultFolder } from '../src/vault/folder';
import { isRefreshed } from '../src/refresh/stamp';
import { startDetached } from '../src/setup/start-command';

/** In a process of its own, a long refresh outlives a command hook, and the server never holds every note in memory. */
export async function refreshInChild(vaultFolder: VaultFolder): Promise<void> {
  if (!(await isRefreshed(vaultFolder))) await startDetached(vaultFolder.machine, ['reindex', '--changed']);
}
