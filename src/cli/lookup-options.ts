import type { Command } from 'commander';
import { openMachine } from '../machine/machine';
import { noticeFolder } from '../notes/project/folders';
import type { Lookup } from '../recall/lookup';
import { placeOf } from '../recall/place';
import { openBook, type Book } from '../vault/book';

export interface LookupOptions {
  all?: boolean;
  json?: boolean;
}

export const withLookupOptions = (command: Command): Command =>
  command.option('--all', 'include the lessons of other projects and platforms').option('--json', 'print JSON');

/** The vault as the current folder's project sees it. */
export async function lookupHere({ all }: LookupOptions): Promise<{ book: Book; lookup: Lookup }> {
  const machine = openMachine();
  const [book, place] = [openBook(machine), placeOf(machine, process.cwd())];
  await noticeFolder(book, place);
  return { book, lookup: { place, everywhere: all } };
}
