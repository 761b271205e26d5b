import { forgetPrompts } from '../automate/forget';
import { dropSnapshot } from '../distill/queue/snapshot';
import { pruneJournals } from '../distill/runner/journal';
import { dropHistory } from '../history/search/index-files';
import { scanRaw } from '../ingest/scan';
import type { NoteStore } from '../notes/note-store';
import { forgetProject, type Forgetting } from '../notes/project/actions';
import { refresh } from '../refresh/refresh';

/** Moves a project's files to the trash, and erases their words from every log and cache on this machine. */
export async function eraseProject(noteStore: NoteStore, { name, keys }: Forgetting['project']): Promise<void> {
  const { vaultFolder } = noteStore;
  await forgetPrompts(vaultFolder, keys);
  await forgetProject(noteStore, name);
  dropHistory(vaultFolder);
  dropSnapshot(vaultFolder);
  // Scanning drops the titles of the trashed sources from its cache.
  const { sources } = await scanRaw(vaultFolder);
  pruneJournals(vaultFolder.machine, new Set(sources.map(({ hash }) => hash)));
  await refresh(noteStore, { thorough: true });
}
