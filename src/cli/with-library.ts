import { publish } from '../distill/publish';
import { openMachine } from '../machine/machine';
import { locateProject } from '../machine/project-key';
import { openLibrary, type Library } from '../notes/library';
import { noticeFolder } from '../notes/project/folders';
import { openWritableBook } from '../vault/writer';

export async function libraryHere(): Promise<Library> {
  const book = openWritableBook(openMachine());
  await noticeFolder(book, locateProject(process.cwd(), book.machine.userHome));
  return openLibrary(book);
}

/** Runs a change of notes or projects, and returns once the digests and the index show it. */
export async function publishing<T>(library: Library, change: Promise<T>): Promise<T> {
  const result = await change;
  await publish(library, { quick: true });
  return result;
}
