import { isPublished, publish, type PublishOptions } from '../distill/publish';
import { openLibrary, type Library } from '../notes/library';
import { updateIndex } from '../recall/update-index';
import type { WritableBook } from '../vault/writer';

/** Brings the digests, hubs and index into line with the notes. */
export async function refreshVault(book: WritableBook, options: PublishOptions = {}): Promise<Library> {
  const library = await openLibrary(book, { reread: options.rebuild });
  await publish(library, options);
  return library;
}

/** Whether `refreshVault` would find nothing to do. It compares every note's size and time, and reads none. */
export async function isRefreshed(book: WritableBook): Promise<boolean> {
  if (!isPublished(book)) return false;
  const { deferred } = await updateIndex(book, { maxNotes: 0 });
  return !deferred && isPublished(book);
}
