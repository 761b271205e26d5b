import { readJson, writeJson } from '../machine/files';
import { listFiles, listNotes, statFile, type FileEntry } from '../vault/listing';
import type { WritableVaultFolder } from '../vault/writer';
import type { Withheld } from './copies';
import { STATUSES, type Lesson, type Status } from './lesson';
import { openNoteStore, type NoteStore } from './note-store';
import { cachedPaths, CACHE_FORMAT, notesState } from './note-cache';
import { quickHash } from './quick-hash';
import { readEntry } from './read-entry';

/** As much of a note store as a status report needs. */
export interface Census extends Pick<NoteStore, 'vaultFolder' | 'withheld' | 'byId'> {
  counts: Record<Status, number>;
}

interface Stored {
  of: string;
  counts: Census['counts'];
  withheld: Withheld[];
}

const censusFile = (vaultFolder: WritableVaultFolder): string => notesState(vaultFolder, 'census.json');

/** The same for the same notes and hubs, in any order. */
async function fingerprintOf(vaultFolder: WritableVaultFolder, notes: FileEntry[]): Promise<string> {
  const markOf = ({ path, size, modified }: FileEntry): number =>
    Math.imul(quickHash(path) | 1, size + Math.round((modified * 1000) % 2 ** 32));
  const files = notes.concat(await listFiles(vaultFolder, 'projects'));
  return [CACHE_FORMAT, files.length, files.reduce((sum, file) => sum + markOf(file), 0)].join();
}

export function censusOf(noteStore: NoteStore): Census {
  const counts = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Census['counts'];
  for (const { status } of noteStore.lessons) counts[status]++;
  return { vaultFolder: noteStore.vaultFolder, counts, withheld: noteStore.withheld, byId: (id) => noteStore.byId(id) };
}

export async function storeCensus(noteStore: NoteStore): Promise<void> {
  const { vaultFolder, counts, withheld } = censusOf(noteStore);
  const of = await fingerprintOf(vaultFolder, noteStore.listing.files);
  writeJson(censusFile(vaultFolder), { of, counts, withheld } satisfies Stored);
}

/** Loads the note store only if some note's size or time has changed since the census was stored. */
export async function readCensus(vaultFolder: WritableVaultFolder): Promise<Census> {
  const stored = readJson<Stored | null>(censusFile(vaultFolder));
  if (!stored?.of || stored.of !== (await fingerprintOf(vaultFolder, (await listNotes(vaultFolder)).files))) {
    const noteStore = await openNoteStore(vaultFolder);
    // A full disk is just when status is wanted.
    await storeCensus(noteStore).catch(() => undefined);
    return censusOf(noteStore);
  }
  const pathOf = cachedPaths(vaultFolder);
  function byId(id: string): Lesson | undefined {
    const file = statFile(vaultFolder, pathOf(id) ?? id);
    const lesson = file && readEntry(vaultFolder, file).lesson;
    return lesson?.id === id ? lesson : undefined;
  }
  return { vaultFolder, counts: stored.counts, withheld: stored.withheld, byId };
}
