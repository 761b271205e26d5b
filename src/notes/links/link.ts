import { inert } from '../../text/inert';
import { FOLDER } from '../../vault/folder';
import { linkTarget, linkTo } from '../../vault/links';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';

/** Casebook never makes such a name, but a person may: no wikilink can hold it. */
export const isLinkable = (file: string): boolean => !/[#|^[\]<\n]|%%|\.md\.md$/i.test(file);

/** A link, or the path as text where a link would be dead. */
export const referenceTo = (file: string): string => (isLinkable(file) ? linkTo(file) : inert(file));

export const linksTo = (lessons: Lesson[]): string[] =>
  lessons.flatMap(({ path }) => (isLinkable(path) ? linkTo(path).normalize('NFC') : []));

/** Whether it is a link by full path into one of Casebook's folders. Any other link is the user's business. */
export const leadsInto = (folder: string, link: string): boolean => link.startsWith(`[[${FOLDER}/${folder}/`);

export const isDeadNoteLink = (noteStore: NoteStore, link: string): boolean =>
  leadsInto('notes', link) && !noteStore.has(`${linkTarget(link)}.md`);

/** Also follows the short form, which Obsidian leaves behind when it renames a note. */
export function linkedLesson(noteStore: NoteStore, link: string): Lesson | undefined {
  const target = linkTarget(link);
  return noteStore.at(`${target}.md`) ?? noteStore.at(`notes/${target}.md`);
}
