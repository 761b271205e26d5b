import { withLock } from '../../machine/lock';
import type { Book } from '../../vault/book';
import { nodeWriter } from '../../vault/writer';
import { addKey, ensureHub } from './hub';
import { readProjects } from '../projects';

/** A session is waiting to start. If the lock is not free by then, the next start tries again. */
const PATIENCE_MS = 2000;

/** Adds a folder's new key to the project of its old one, unless it belongs to a project already. */
export function rekey(book: Book, oldKey: string, newKey: string, patienceMs = PATIENCE_MS): Promise<boolean> {
  const writable = { ...book, writer: nodeWriter(book) };
  const work = async (): Promise<boolean> => {
    const projects = readProjects(book);
    if (projects.find(newKey)) return false;
    // Even without lessons it gets a hub: slices under the old key may still be in the queue.
    await addKey(writable, await ensureHub(writable, projects, oldKey), newKey);
    return true;
  };
  return withLock(book.machine, 'notes', work, patienceMs);
}
