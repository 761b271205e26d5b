import { withLock } from '../../machine/lock';
import type { VaultFolder } from '../../vault/folder';
import { nodeWriter } from '../../vault/writer';
import { addKey, ensureHub } from './hub';
import { readProjects } from '../projects';

/** A session is waiting to start. If the lock is not free by then, the next start tries again. */
const PATIENCE_MS = 2000;

/** Adds a folder's new key to the project of its old one, unless it belongs to a project already. */
export function rekey(
  vaultFolder: VaultFolder,
  oldKey: string,
  newKey: string,
  patienceMs = PATIENCE_MS,
): Promise<boolean> {
  const writable = { ...vaultFolder, writer: nodeWriter(vaultFolder) };
  const work = async (): Promise<boolean> => {
    const projects = readProjects(vaultFolder);
    if (projects.find(newKey)) return false;
    // Even without lessons it gets a hub: slices under the old key may still be in the queue.
    await addKey(writable, await ensureHub(writable, projects, oldKey), newKey);
    return true;
  };
  return withLock(vaultFolder.machine, 'notes', work, patienceMs);
}
