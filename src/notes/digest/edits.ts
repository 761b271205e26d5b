import { contentHash } from '../../text/hash';
import { inert, plain } from '../../text/inert';
import { redactNote } from '../../text/redact';
import { createNote, titleFrom, type Traits } from '../create-note';
import { setProperties } from '../edit';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import { textOfEditedEntry } from './edited-entry';
import type { DigestEdits } from './format';
import { refOf } from './listed';

/** The kind and scope that text typed into a digest is given. */
export type DigestScope = Pick<Traits, 'kind' | 'project'>;

const TITLED = /^(?:[-*] )?\*\*([^\n]{1,300}?)\*\*(?::[ \t]*|$)|^#{1,6} ([^\n]{1,300})(?:\n|$)/;

/** The note is pinned, so that the words stay where the user put them, and undated, so that two machines agree on it. */
async function keepTyped(
  noteStore: NoteStore,
  scope: DigestScope,
  typed: string,
  edited: Lesson | undefined,
): Promise<void> {
  const words = redactNote(typed);
  const id = contentHash(['typed', scope.project, words].join('\n'));
  if (noteStore.byId(id)) return;
  const [opening = '', bold, heading] = TITLED.exec(words) ?? [];
  const title = plain(bold ?? heading ?? titleFrom(words));
  const rest = words.slice(opening.length).trim();
  await createNote(noteStore, {
    id,
    traits: { ...(edited ?? scope), title, reviewReason: undefined },
    body: `# ${inert(title)}\n\n${edited ? textOfEditedEntry(rest, edited) : rest}\n`,
    byUser: true,
    extra: { pinned: true, replaces: edited && [edited.id] },
  });
}

/** Makes a note of each typed passage, and retires the lessons whose entries are gone. An edited entry supersedes. */
export async function honourEdits(
  noteStore: NoteStore,
  scope: DigestScope,
  { removed, typed }: DigestEdits,
): Promise<void> {
  const isAboutEntries = removed.length > 0 || typed.some(({ ref }) => ref);
  const active = isAboutEntries ? noteStore.lessons.filter(({ status }) => status === 'active') : [];
  const byRef = new Map(active.map((lesson) => [refOf(lesson.id), lesson]));
  for (const { text, ref = '' } of typed) await keepTyped(noteStore, scope, text, byRef.get(ref));
  for (const lesson of removed.flatMap((ref) => byRef.get(ref) ?? [])) {
    await setProperties(
      noteStore,
      lesson,
      { status: 'retired' },
      { action: 'removed from a digest', automatic: false },
    );
  }
}
