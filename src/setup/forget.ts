import { forgetPrompts } from '../automate/forget';
import { publish } from '../distill/publish';
import { pruneJournals } from '../distill/runner/journal';
import { scanRaw } from '../ingest/scan';
import type { Library } from '../notes/library';
import { forgetProject, type Forgetting } from '../notes/project/actions';

/** Moves a project's files to the trash, and erases their words from every log and cache on this machine. */
export async function eraseProject(library: Library, { name, keys }: Forgetting['project']): Promise<void> {
  const { book } = library;
  await forgetPrompts(book, keys);
  await forgetProject(library, name);
  // Scanning drops the titles of the trashed sources from its cache.
  const { sources } = await scanRaw(book);
  pruneJournals(book.machine, new Set(sources.map(({ hash }) => hash)));
  await publish(library);
}
