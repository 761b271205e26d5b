import { FOLDER } from '../vault/book';
import { nameKey } from '../vault/file-name';
import type { Lesson } from './lesson';
import type { Library } from './library';

/** Of several lessons with one title, an active one comes first. */
export function findLesson(library: Library, idTitleOrPath: string): Lesson | undefined {
  const path = idTitleOrPath.replaceAll('\\', '/').replace(new RegExp(`^(?:.*/)?${FOLDER}/(?=notes/)`), '');
  const exact = library.byId(idTitleOrPath) ?? library.at(path) ?? library.at(`${path}.md`);
  if (exact) return exact;
  const wanted = nameKey(idTitleOrPath.trim());
  const titled = library.lessons.filter(({ title }) => nameKey(title) === wanted);
  return titled.find(({ status }) => status === 'active') ?? titled[0] ?? library.at(`notes/${path}.md`);
}
