import { pacer } from '../machine/pace';
import { originalOf } from './copies';
import { deletedLessons, recordDeletion } from './deletions';
import { forgottenIds, readHistory, type Dismissed } from './history';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { hasLapsed } from './supersession';

/** A note that was moved is known again by its id, or by its text if it has none. A conflict copy is no loss. */
function notElsewhere(noteStore: NoteStore, gone: Lesson[]): Lesson[] {
  const unknown = gone.filter(({ id, path }) => !noteStore.byId(id) && !noteStore.has(originalOf(path) ?? ''));
  const texts = new Set(unknown.map(({ text }) => text));
  if (texts.size > 0)
    for (const { id, path, text } of noteStore.lessons) if (id === path.normalize('NFC')) texts.delete(text);
  return unknown.filter(({ text, filing }) => filing.managed || texts.has(text));
}

export async function recordDeletions(noteStore: NoteStore, gone: Lesson[]): Promise<void> {
  const { vaultFolder } = noteStore;
  const lessons = notElsewhere(noteStore, gone);
  if (lessons.length === 0) return;
  const forgotten = forgottenIds(await readHistory(vaultFolder));
  const recorded = new Map((await deletedLessons(vaultFolder)).map(({ id, title }) => [id, title]));
  const pace = pacer();
  for (const lesson of lessons) {
    if (forgotten.has(lesson.id) || recorded.get(lesson.id) === lesson.title) continue;
    recordDeletion(vaultFolder, noteStore.projects, lesson);
    await pace();
  }
}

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
