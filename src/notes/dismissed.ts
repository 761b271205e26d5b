import { eventsOf, readHistory, type Dismissed } from './history';
import type { Library } from './library';
import { hasLapsed } from './supersession';

/** What the user has rejected, retired or deleted, and does not want to be taught again. */
export async function dismissed(library: Library): Promise<Dismissed[]> {
  const refused = library.lessons.filter(
    (lesson) => ['rejected', 'retired'].includes(lesson.status) && !hasLapsed(lesson),
  );
  const deleted = eventsOf(await readHistory(library.book), 'deleted').filter(
    ({ id, title }) => library.byId(id)?.title !== title,
  );
  // Turning down a proposal to widen a lesson, or deleting a duplicate, says nothing against the note that stays.
  const titles = new Set([...refused, ...deleted].map(({ title }) => title));
  const staying = library.lessons.filter(({ status, title }) => status === 'active' && titles.has(title));
  const stays = ({ id, title, text }: Dismissed): boolean =>
    staying.some(
      (lesson) => lesson.id === id || (lesson.title === title && lesson.text.startsWith(text.replace(/…$/, ''))),
    );
  return [...refused, ...deleted].filter((lesson) => !stays(lesson));
}
