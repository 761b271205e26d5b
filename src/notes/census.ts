import { readJson, writeJson } from '../machine/files';
import { listFiles, listNotes, statFile, type FileEntry } from '../vault/listing';
import type { WritableBook } from '../vault/writer';
import type { Withheld } from './copies';
import { STATUSES, type Lesson, type Status } from './lesson';
import { openLibrary, type Library } from './library';
import { cachedPaths, CACHE_FORMAT, notesState } from './note-cache';
import { quickHash } from './quick-hash';
import { readEntry } from './read-entry';

/** As much of a library as a status report needs. */
export interface Census extends Pick<Library, 'book' | 'withheld' | 'byId'> {
  counts: Record<Status, number>;
}

interface Stored {
  of: string;
  counts: Census['counts'];
  withheld: Withheld[];
}

const censusFile = (book: WritableBook): string => notesState(book, 'census.json');

/** The same for the same notes and hubs, in any order. */
async function fingerprintOf(book: WritableBook, notes: FileEntry[]): Promise<string> {
  const markOf = ({ path, size, modified }: FileEntry): number =>
    Math.imul(quickHash(path) | 1, size + Math.round((modified * 1000) % 2 ** 32));
  const files = notes.concat(await listFiles(book, 'projects'));
  return [CACHE_FORMAT, files.length, files.reduce((sum, file) => sum + markOf(file), 0)].join();
}

export function censusOf(library: Library): Census {
  const counts = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Census['counts'];
  for (const { status } of library.lessons) counts[status]++;
  return { book: library.book, counts, withheld: library.withheld, byId: (id) => library.byId(id) };
}

export async function storeCensus(library: Library): Promise<void> {
  const { book, counts, withheld } = censusOf(library);
  const of = await fingerprintOf(book, library.listing.files);
  writeJson(censusFile(book), { of, counts, withheld } satisfies Stored);
}

/** Loads the library only if some note's size or time has changed since the census was stored. */
export async function readCensus(book: WritableBook): Promise<Census> {
  const stored = readJson<Stored | null>(censusFile(book));
  if (!stored?.of || stored.of !== (await fingerprintOf(book, (await listNotes(book)).files))) {
    const library = await openLibrary(book);
    // A full disk is just when status is wanted.
    await storeCensus(library).catch(() => undefined);
    return censusOf(library);
  }
  const pathOf = cachedPaths(book);
  function byId(id: string): Lesson | undefined {
    const file = statFile(book, pathOf(id) ?? id);
    const lesson = file && readEntry(book, file).lesson;
    return lesson?.id === id ? lesson : undefined;
  }
  return { book, counts: stored.counts, withheld: stored.withheld, byId };
}
