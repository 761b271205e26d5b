// Sessions with the very same text are read once. Each of them met its lessons all the same, and is counted for free.
import type { SourceEntry } from '../../ingest/scan';
import type { Machine } from '../../machine/machine';
import { applyChanges } from '../../notes/apply';
import type { Change } from '../../notes/change';
import { doubtOf } from '../../notes/doubts';
import type { NoteStore } from '../../notes/note-store';
import type { History } from '../queue/history';
import { withheldBy } from '../queue/plan';
import { sessionHash } from '../reconcile';
import { witnessOf } from './edits';

/** One slice for each of this device's sessions that has the text of a finished one, and has not been counted. */
export function uncountedTwins(machine: Machine, entries: SourceEntry[], history: History): SourceEntry[] {
  const copies = new Map<string, number>();
  for (const { hash } of entries) copies.set(hash, (copies.get(hash) ?? 0) + 1);
  const isWithheld = withheldBy(machine);
  const twins = new Map<string, SourceEntry>();
  for (const entry of entries) {
    if (copies.get(entry.hash) === 1 || entry.device !== machine.config.device || isWithheld(entry)) continue;
    const [first, witness] = [history.of(entry.hash).finished?.witness, witnessOf(entry)];
    if (first && first !== witness && !history.of(witness).finished) twins.set(witness, entry);
  }
  return [...twins.values()];
}

export async function countTwins(noteStore: NoteStore, twins: SourceEntry[], history: History): Promise<void> {
  const changes = twins.flatMap((entry) => {
    const evidence = {
      source: entry.path,
      hash: witnessOf(entry),
      session: sessionHash(entry),
      date: entry.date,
      project: entry.project,
    };
    const lessons = (history.of(entry.hash).finished?.lessons ?? []).flatMap((id) => noteStore.byId(id) ?? []);
    return lessons.map((lesson): Change => ({ type: 'repeat', lesson, evidence, doubt: doubtOf(lesson) }));
  });
  await applyChanges(noteStore, changes);
  for (const entry of twins) history.record({ event: 'finished', hash: witnessOf(entry), origins: [] });
}
