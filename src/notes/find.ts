import { FOLDER } from '../vault/folder';
import { nameKey } from '../vault/file-name';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';

/** Of several lessons with one title, an active one comes first. */
export function findLesson(noteStore: NoteStore, idTitleOrPath: string): Lesson | undefined {
  const path = idTitleOrPath.replaceAll('\\', '/').replace(new RegExp(`^(?:.*/)?${FOLDER}/(?=notes/)`), '');
  const exact = noteStore.byId(idTitleOrPath) ?? noteStore.at(path) ?? noteStore.at(`${path}.md`);
  if (exact) return exact;
  const wanted = nameKey(idTitleOrPath.trim());
  const titled = noteStore.lessons.filter(({ title }) => nameKey(title) === wanted);
  return titled.find(({ status }) => status === 'active') ?? titled[0] ?? noteStore.at(`notes/${path}.md`);
}
