// Sessions with the very same text are read once. Each of them met its lessons all the same, and is counted for free.
import type { SourceEntry } from '../../ingest/scan';
import type { Machine } from '../../machine/machine';
import { applyChanges } from '../../notes/apply';
import type { Change } from '../../notes/change';
import { doubtOf } from '../../notes/doubts';
import type { NoteStore } from '../../notes/note-store';
import type { SourceRecords } from '../queue/history';
import { withheldBy } from '../../history/withheld';
import { sessionHash } from '../reconcile';
import { copyHashOf } from './edits';

/** One slice for each of this device's sessions that has the text of a finished one, and has not been counted. */
export function uncountedDuplicates(machine: Machine, entries: SourceEntry[], history: SourceRecords): SourceEntry[] {
  const copies = new Map<string, number>();
  for (const { hash } of entries) copies.set(hash, (copies.get(hash) ?? 0) + 1);
  const isWithheld = withheldBy(machine);
  const duplicates = new Map<string, SourceEntry>();
  for (const entry of entries) {
    if (copies.get(entry.hash) === 1 || entry.device !== machine.config.device || isWithheld(entry)) continue;
    const [first, copy] = [history.of(entry.hash).finished?.witness, copyHashOf(entry)];
    if (first && first !== copy && !history.of(copy).finished) duplicates.set(copy, entry);
  }
  return [...duplicates.values()];
}

export async function countDuplicates(
  noteStore: NoteStore,
  duplicates: SourceEntry[],
  history: SourceRecords,
): Promise<void> {
  const changes = duplicates.flatMap((entry) => {
    const evidence = {
      source: entry.path,
      hash: copyHashOf(entry),
      session: sessionHash(entry),
      date: entry.date,
      project: entry.project,
    };
    const lessons = (history.of(entry.hash).finished?.lessons ?? []).flatMap((id) => noteStore.byId(id) ?? []);
    return lessons.map((lesson): Change => ({ type: 'repeat', lesson, evidence, doubt: doubtOf(lesson) }));
  });
  await applyChanges(noteStore, changes);
  for (const entry of duplicates) history.record({ event: 'finished', hash: copyHashOf(entry), origins: [] });
}
