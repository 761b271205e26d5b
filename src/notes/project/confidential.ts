// A confidential project keeps the global lessons that were learned in it, and gives them back when it stops being so.
import { setProperties } from '../edit';
import { eventsOf, readLessonRecords } from '../history';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import { sameProject, type Project } from '../projects';
import { KEPT_INSIDE, scopeProperties } from './scope';

/** The lessons that marking a project as confidential moves into it. */
export const globalLessonsFrom = ({ lessons, projects }: NoteStore, nameOrKey: string): Lesson[] =>
  lessons.filter(({ project, learnedIn }) => !project && sameProject(projects, learnedIn, nameOrKey));

/** The lessons that were moved into a project for that reason, and that nobody has given a scope since. */
export async function lessonsKeptIn(
  { lessons, projects, vaultFolder }: NoteStore,
  nameOrKey: string,
): Promise<Lesson[]> {
  const moves = eventsOf(await readLessonRecords(vaultFolder), 'changed').filter(({ before }) => 'project' in before);
  const lastMove = new Map(moves.map(({ id, action }) => [id, action]));
  return lessons.filter(
    ({ id, project, learnedIn }) =>
      lastMove.get(id) === KEPT_INSIDE && [project, learnedIn].every((one) => sameProject(projects, one, nameOrKey)),
  );
}

export async function giveLessonsBack(noteStore: NoteStore, { name }: Project): Promise<void> {
  for (const lesson of await lessonsKeptIn(noteStore, name)) {
    const change = scopeProperties(noteStore, undefined, lesson.learnedIn);
    await setProperties(noteStore, lesson, change, { action: 'made global', automatic: true });
  }
}
