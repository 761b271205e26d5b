import { setTimeout as sleep } from 'node:timers/promises';
import { isLocked } from '../src/machine/lock';
import { updateIndex } from '../src/recall/update-index';
import type { Book } from '../src/vault/book';
import { startDetached } from './start-runner';

/** More notes than this are read in the background, and the session makes do with the index as it is. */
const FEW_NOTES = 200;
/** How long an event waits for the index. */
const PATIENCE_MS = 2000;

async function update(book: Book, changed: string[] | undefined): Promise<void> {
  // Whoever holds the lock is doing this very work.
  if (!changed && isLocked(book.machine, 'index')) return;
  const { deferred } = await updateIndex(book, { changed, maxNotes: FEW_NOTES });
  if (deferred) void startDetached(book.machine, ['reindex', '--changed']);
}

export const catchUp = (book: Book, changed?: string[]): Promise<void> =>
  Promise.race([update(book, changed), sleep(PATIENCE_MS)]);
