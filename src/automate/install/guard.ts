import { applyChanges } from '../../notes/apply';
import type { Draft } from '../../notes/change';
import { openLibrary, type Library } from '../../notes/library';
import { sameProject } from '../../notes/projects';
import { accept, retire } from '../../notes/review';
import { tend } from '../../notes/tend';
import { updateIndex } from '../../recall/update-index';
import { CasebookError } from '../../text/errors';
import { contentHash } from '../../text/hash';
import type { WritableBook } from '../../vault/writer';

async function publish(library: Library): Promise<void> {
  await tend(library);
  await updateIndex(library.book);
}

/** Resolves to the id of the guard's note. A note that an undo retired is made active again. */
export async function installGuard(book: WritableBook, draft: Draft, learnedIn: string | undefined): Promise<string> {
  const library = await openLibrary(book);
  const evidence = {
    hash: contentHash(`guard ${draft.avoid.join()}`),
    date: new Date().toISOString(),
    project: learnedIn,
  };
  const [added] = await applyChanges(library, [{ type: 'add', draft, evidence }]);
  const lesson =
    added ??
    library.lessons.find(
      ({ title, project }) =>
        title === draft.title && (project === draft.project || sameProject(library.projects, project, draft.project)),
    );
  if (!lesson) {
    throw new CasebookError(
      'dismissed',
      `The note "${draft.title}" was deleted. Bring it back from the trash to use it.`,
    );
  }
  if (lesson.status !== 'active') await accept(library, lesson);
  await publish(library);
  return lesson.id;
}

/** The note is retired and not deleted, as everywhere in Casebook. */
export async function retireGuard(book: WritableBook, id: string): Promise<void> {
  const library = await openLibrary(book);
  const lesson = library.byId(id);
  if (lesson?.status === 'active') await retire(library, lesson);
  await publish(library);
}
