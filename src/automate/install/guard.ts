import { refresh } from '../../refresh/refresh';
import { languageFor } from '../../machine/machine';
import type { Lesson } from '../../notes/lesson';
import { openNoteStore } from '../../notes/note-store';
import { readProjects, sameScope } from '../../notes/projects';
import { readEntry } from '../../notes/read-entry';
import { accept, retire } from '../../notes/review';
import { placeOf } from '../../recall/place';
import { contentHash } from '../../text/hash';
import { absolute, type VaultFolder } from '../../vault/folder';
import { freePath } from '../../vault/file-name';
import { statFile } from '../../vault/listing';
import type { WritableVaultFolder } from '../../vault/writer';
import { guardNote } from '../drafts/guard-note';
import { guardName } from '../slug';
import type { Recipe, Suggestion } from '../suggestion';
import { inTheWay, type Plan } from './planned';

/** The guard's note is new, or the one that an undo retired is made active again. */
export function planGuard(
  vaultFolder: VaultFolder,
  suggestion: Suggestion,
  recipe: Extract<Recipe, { kind: 'guard' }>,
  project: string | undefined,
): Plan {
  const { machine } = vaultFolder;
  const id = contentHash(`${suggestion.name} ${new Date().toISOString()}`);
  const [system] = placeOf(machine, machine.userHome).platforms;
  const language = languageFor(machine, '');
  const { title, content } = guardNote(recipe, { id, project, learnedIn: suggestion.project?.key, language, system });

  const earlierAt = (file: string): Lesson | undefined => {
    const entry = statFile(vaultFolder, file);
    const lesson = entry && readEntry(vaultFolder, entry).lesson;
    const isSameScope = sameScope(readProjects(vaultFolder), lesson?.project, project);
    return isSameScope && lesson?.avoid.includes(recipe.avoid) ? lesson : undefined;
  };
  // Two projects' guards of one command may be planned together, and differ only in the number of their names.
  const number = suggestion.name.slice(guardName(recipe.avoid).length).replace(/-(\d+)/, ' ($1)');
  const note = freePath(
    'notes',
    title + number,
    (file) => statFile(vaultFolder, file) !== undefined && !earlierAt(file),
  );
  const earlier = earlierAt(note);
  const path = absolute(vaultFolder, note);
  return {
    suggestion,
    guard: { note, id: earlier?.id ?? id, content },
    files: [earlier ? { path, content: 'status: active\n', action: 'edit' } : { path, content, action: 'create' }],
  };
}

export async function installGuard(
  vaultFolder: WritableVaultFolder,
  { note, id, content }: NonNullable<Plan['guard']>,
): Promise<void> {
  const noteStore = await openNoteStore(vaultFolder);
  const lesson = await noteStore.exclusively(() => noteStore.write(note, (present) => present ?? content));
  if (lesson?.id !== id) throw inTheWay(absolute(vaultFolder, note));
  if (lesson.status !== 'active') await accept(noteStore, lesson);
  await refresh(noteStore);
}

/** The note is retired and not deleted, as everywhere in Casebook. */
export async function retireGuard(vaultFolder: WritableVaultFolder, id: string): Promise<void> {
  const noteStore = await openNoteStore(vaultFolder);
  const lesson = noteStore.byId(id);
  if (lesson?.status === 'active') await retire(noteStore, lesson);
  await refresh(noteStore);
}
