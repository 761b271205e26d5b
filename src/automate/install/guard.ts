import { publish } from '../../distill/publish';
import { languageFor } from '../../machine/machine';
import type { Lesson } from '../../notes/lesson';
import { openLibrary } from '../../notes/library';
import { readProjects, sameProject } from '../../notes/projects';
import { readEntry } from '../../notes/read-entry';
import { accept, retire } from '../../notes/review';
import { placeOf } from '../../recall/place';
import { contentHash } from '../../text/hash';
import { absolute, type Book } from '../../vault/book';
import { freePath } from '../../vault/file-name';
import { statFile } from '../../vault/listing';
import type { WritableBook } from '../../vault/writer';
import { guardNote } from '../drafts/guard-note';
import { guardName } from '../slug';
import type { Recipe, Suggestion } from '../suggestion';
import { inTheWay, type Plan } from './planned';

/** The guard's note is new, or the one that an undo retired is made active again. */
export function planGuard(
  book: Book,
  suggestion: Suggestion,
  recipe: Extract<Recipe, { kind: 'guard' }>,
  project: string | undefined,
): Plan {
  const { machine } = book;
  const id = contentHash(`${suggestion.name} ${new Date().toISOString()}`);
  const [system] = placeOf(machine, machine.userHome).platforms;
  const language = languageFor(machine, '');
  const { title, content } = guardNote(recipe, { id, project, learnedIn: suggestion.project?.key, language, system });

  const earlierAt = (file: string): Lesson | undefined => {
    const entry = statFile(book, file);
    const lesson = entry && readEntry(book, entry).lesson;
    const isSameScope = lesson?.project === project || sameProject(readProjects(book), lesson?.project, project);
    return isSameScope && lesson?.avoid.includes(recipe.avoid) ? lesson : undefined;
  };
  // Two projects' guards of one command may be planned together, and differ only in the number of their names.
  const number = suggestion.name.slice(guardName(recipe.avoid).length).replace(/-(\d+)/, ' ($1)');
  const note = freePath('notes', title + number, (file) => statFile(book, file) !== undefined && !earlierAt(file));
  const earlier = earlierAt(note);
  const path = absolute(book, note);
  return {
    suggestion,
    guard: { note, id: earlier?.id ?? id, content },
    files: [earlier ? { path, content: 'status: active\n', action: 'edit' } : { path, content, action: 'create' }],
  };
}

export async function installGuard(
  book: WritableBook,
  { note, id, content }: NonNullable<Plan['guard']>,
): Promise<void> {
  const library = await openLibrary(book);
  const lesson = await library.exclusively([note], () => library.write(note, (present) => present ?? content));
  if (lesson?.id !== id) throw inTheWay(absolute(book, note));
  if (lesson.status !== 'active') await accept(library, lesson);
  await publish(library, { quick: true });
}

/** The note is retired and not deleted, as everywhere in Casebook. */
export async function retireGuard(book: WritableBook, id: string): Promise<void> {
  const library = await openLibrary(book);
  const lesson = library.byId(id);
  if (lesson?.status === 'active') await retire(library, lesson);
  await publish(library, { quick: true });
}
