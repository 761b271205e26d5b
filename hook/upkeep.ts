import type { Upkeep } from '../src/recall/session/consult';
import type { Book } from '../src/vault/book';

/** A command hook cannot watch the notes, so it goes by their folders' times. */
export const coldUpkeep = (book: Book): Upkeep => ({
  isBehind: (index) => index.isStale(),
  catchUp: async (changed) => (await import('./catch-up')).catchUp(book, changed),
});
