import { FOLDER } from '../vault/folder';
import { nameKey } from '../vault/file-name';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';

/** Of several lessons with one title, an active one comes first. */
export function findLesson(
  noteStore: NoteStore,
  idTitleOrPath: string,
  isWanted: (lesson: Lesson) => boolean = () => true,
): Lesson | undefined {
  const path = idTitleOrPath.replaceAll('\\', '/').replace(new RegExp(`^(?:.*/)?${FOLDER}/(?=notes/)`), '');
  const exact = noteStore.byId(idTitleOrPath) ?? noteStore.at(path) ?? noteStore.at(`${path}.md`);
  if (exact && isWanted(exact)) return exact;
  const wanted = nameKey(idTitleOrPath.trim());
  const titled = noteStore.lessons.filter(({ title }) => nameKey(title) === wanted);
  // A session is given the whole first sentence of a note whose title is cut from it.
  const begun = (): Lesson[] =>
    noteStore.lessons.filter(({ title }) => title.endsWith('…') && wanted.startsWith(nameKey(title.slice(0, -1))));
  const active = titled.filter(({ status }) => status === 'active');
  return [...active, ...titled, noteStore.at(`notes/${path}.md`), ...begun()].find((one) => one && isWanted(one));
}
