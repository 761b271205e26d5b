import { openLibrary, type Library } from '../notes/library';
import { tend } from '../notes/tend';
import { updateIndex, type UpdateOptions } from '../recall/update-index';
import type { WritableBook } from '../vault/writer';

/** Brings the digests, hubs and index into line with the notes. */
export async function refreshVault(book: WritableBook, options: UpdateOptions = {}): Promise<Library> {
  const library = await openLibrary(book, { reread: options.rebuild });
  await tend(library);
  await updateIndex(book, { ...options, read: library.parsed });
  return library;
}
