import { deletedLessons } from './deletions';
import { hasLapsed } from './doubts';
import type { Dismissed } from './history';
import type { NoteStore } from './note-store';

/** What the user has rejected, retired or deleted, and does not want to be taught again. */
export async function dismissed(noteStore: NoteStore): Promise<Dismissed[]> {
  const refused = noteStore.lessons.filter(
    (lesson) => ['rejected', 'retired'].includes(lesson.status) && !hasLapsed(lesson),
  );
  const deleted = (await deletedLessons(noteStore.vaultFolder)).filter(
    ({ id, title }) => noteStore.byId(id)?.title !== title,
  );
  // Turning down a proposal to widen a lesson, or deleting a duplicate, says nothing against the note that stays.
  const titles = new Set([...refused, ...deleted].map(({ title }) => title));
  const staying = noteStore.lessons.filter(({ status, title }) => status === 'active' && titles.has(title));
  const stays = ({ id, title, text }: Dismissed): boolean =>
    staying.some(
      (lesson) => lesson.id === id || (lesson.title === title && lesson.text.startsWith(text.replace(/…$/, ''))),
    );
  return [...refused, ...deleted].filter((lesson) => !stays(lesson));
}
