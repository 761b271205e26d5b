import { withLock } from '../../machine/lock';
import type { ProjectLocation } from '../../machine/project-key';
import type { VaultFolder } from '../../vault/folder';
import { nodeWriter } from '../../vault/writer';
import { addKey, ensureHub } from './hub';
import { readProjects } from '../projects';

/** A session is waiting to start. If the lock is not free by then, the next start tries again. */
const PATIENCE_MS = 2000;

/** Adds a folder's new key to the project of its old one, unless the new key is another project's. */
export function rekey(
  vaultFolder: VaultFolder,
  { key, writtenKey }: ProjectLocation,
  oldKey: string | undefined,
  patienceMs = PATIENCE_MS,
): Promise<boolean> {
  const writable = { ...vaultFolder, writer: nodeWriter(vaultFolder) };
  const work = async (): Promise<boolean> => {
    const projects = readProjects(vaultFolder);
    const owner = projects.find(key);
    // An alias names the same remote, so a hub that was made for the alias is that project too.
    const ofAlias = writtenKey === undefined ? undefined : projects.find(writtenKey);
    // Even without lessons the old key gets a hub: slices under it may still be in the queue.
    const project = ofAlias ?? (oldKey && !owner ? await ensureHub(writable, projects, oldKey) : owner);
    if (!project || project === owner) return false;
    await addKey(writable, project, key);
    return true;
  };
  return withLock(vaultFolder.machine, 'notes', work, patienceMs);
}
