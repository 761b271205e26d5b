import type { Command } from 'commander';
import { openMachine } from '../machine/machine';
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
export function lookupHere({ all }: LookupOptions): { book: Book; lookup: Lookup } {
  const machine = openMachine();
  return { book: openBook(machine), lookup: { place: placeOf(machine, process.cwd()), everywhere: all } };
}
