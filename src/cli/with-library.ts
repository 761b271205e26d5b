import { publish } from '../distill/publish';
import { openMachine } from '../machine/machine';
import { openLibrary, type Library } from '../notes/library';
import { openWritableBook } from '../vault/writer';

export const libraryHere = (): Promise<Library> => openLibrary(openWritableBook(openMachine()));

/** Runs a change of notes or projects, and returns once the digests and the index show it. */
export async function publishing<T>(library: Library, change: Promise<T>): Promise<T> {
  const result = await change;
  await publish(library, { quick: true });
  return result;
}
