import { pacer } from '../../machine/pace';
import type { Properties } from '../../vault/frontmatter';
import { linkTo } from '../../vault/links';
import { migratedReason } from '../doubts';
import { sameItems, setProperties } from '../edit';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import { tagsOf } from '../format/tags';
import { isDeadNoteLink, isLinkable, leadsInto, linkedLesson, linksTo } from './link';
import { findRelatives, type Relatives } from './relatives';

/** A short link is made whole again while it can still be followed: once its note is gone, nobody knows it was ours. */
function inFull(noteStore: NoteStore, link: string): string {
  const lesson = link.startsWith('[[') && !leadsInto('notes', link) ? linkedLesson(noteStore, link) : undefined;
  return lesson && isLinkable(lesson.path) ? linkTo(lesson.path) : link;
}

/** The properties that follow from a note's status and kind, where they are out of step. */
function bookkeeping(lesson: Lesson): Properties {
  if (!lesson.filing.managed) return {};
  const migrated = migratedReason(lesson);
  const tags = tagsOf({ kind: lesson.kind, status: migrated.status ?? lesson.status }, lesson.filing.tags);
  return {
    ...migrated,
    ...(!sameItems(tags, lesson.filing.tags) && { tags }),
    ...(lesson.status === 'active' && lesson.reviewReason !== undefined && { review_reason: undefined }),
  };
}

/** Keeps the tags and the links to relatives right in the notes that Casebook made. */
export async function repairNotes(noteStore: NoteStore): Promise<void> {
  const pace = pacer();
  let relatives: Relatives | undefined;
  for (const lesson of noteStore.lessons.filter(({ filing }) => filing.managed)) {
    const change = bookkeeping(lesson);
    const written = lesson.filing.related;
    let related = written.filter((link) => !isDeadNoteLink(noteStore, link)).map((link) => inFull(noteStore, link));
    if (related.length < written.length) {
      // Looking again finds a relative that was only moved, and fills the place of one that was deleted.
      relatives ??= await findRelatives(noteStore);
      related = [...new Set([...related, ...linksTo(relatives.of(lesson))])].slice(0, written.length);
    }
    if (!sameItems(related, written)) change.related = related;
    if (Object.keys(change).length > 0) await setProperties(noteStore, lesson, change);
    await pace();
  }
}
