import { withoutPrivate } from '../capture/privacy/private';
import { languageFor } from '../machine/machine';
import { CasebookError } from '../text/errors';
import { contentHash } from '../text/hash';
import { holdsSecret, redact } from '../text/redact';
import { oneLine } from '../text/shorten';
import { createNote, datedProperties, titleFrom } from './create-note';
import { deletedLessons } from './deletions';
import { setProperties } from './edit';
import type { Kind, Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { formatBody } from './format/note-body';
import { sameProject } from './projects';
import { confidentialHome } from './project/scope';

const MAX_CHARACTERS = 20_000;

export interface Memo {
  text: string;
  /** A project's key or name. Undefined means every project. */
  project?: string;
  /** The key of the project in which it was said. If that is confidential, the lesson stays in it. */
  learnedIn?: string;
  kind?: Kind;
  /** Set when the words are not known to be the user's: the note then waits in the inbox. */
  reviewReason?: string;
}

function cleanText(typed: string): string {
  const refuse = (message: string): Error => new CasebookError('bad-lesson', message);
  if (typed.length > MAX_CHARACTERS) {
    throw refuse('A lesson is at most 20,000 characters. Put longer text in raw/, where lessons are drawn from it.');
  }
  const text = redact(withoutPrivate(typed).replaceAll('\0', '').normalize('NFC')).trim();
  if (!text) throw refuse('There is nothing to remember. Give the lesson as text.');
  if (holdsSecret(text))
    throw refuse('The text seems to hold a secret, so it was not stored. Say it without the secret.');
  return text;
}

/** Stores words as they are, with no model call. The same words in the same scope are one note. */
export async function remember(noteStore: NoteStore, memo: Memo): Promise<Lesson> {
  const { kind = 'knowledge', reviewReason } = memo;
  const project = memo.project ?? confidentialHome(noteStore, memo.learnedIn)?.name;
  // What the user declares for every project is tied to none.
  const learnedIn = project || reviewReason ? (memo.learnedIn ?? project) : undefined;
  const text = cleanText(memo.text);
  const title = titleFrom(text);
  const isTwin = (lesson: Pick<Lesson, 'title' | 'text' | 'project'>): boolean =>
    lesson.title === title &&
    oneLine(lesson.text) === oneLine(text) &&
    (lesson.project === project || sameProject(noteStore.projects, lesson.project, project));

  return noteStore.exclusively(async () => {
    const known = noteStore.lessons.find(isTwin);
    if (known) {
      const change = { status: 'active', review_reason: undefined };
      const isWanted = known.status !== 'active' && !reviewReason;
      return isWanted
        ? setProperties(noteStore, known, change, { action: 'remembered again', automatic: false })
        : known;
    }
    if (reviewReason && (await deletedLessons(noteStore.vaultFolder)).some(isTwin)) {
      throw new CasebookError('dismissed', 'The user has deleted this lesson. It is stored again only if they ask.');
    }
    const now = new Date();
    const language = languageFor(noteStore.vaultFolder.machine, text);
    return createNote(noteStore, {
      id: contentHash([now.toISOString(), project, text].join('\n')),
      traits: { kind, title, project, learnedIn, reviewReason },
      body: formatBody({ title, language, sections: { text } }),
      byUser: !reviewReason,
      extra: datedProperties(now),
    });
  });
}
