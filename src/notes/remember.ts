import { withoutPrivate } from '../capture/privacy/private';
import { languageFor } from '../machine/machine';
import { CasebookError } from '../text/errors';
import { contentHash } from '../text/hash';
import { holdsSecret, redactRemembered } from '../text/redact';
import { oneLine } from '../text/shorten';
import { createNote, datedProperties, titleFrom, type Traits } from './create-note';
import { deletedLessons } from './deletions';
import { setProperties } from './edit';
import type { Kind, Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { formatBody } from './format/note-body';
import { linksTo } from './links/link';
import { settleSupersession } from './supersession';
import { sameScope } from './projects';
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
  /** A new note supersedes these, at once or when it is accepted. It is recalled where the first of them was. */
  replaces?: Lesson[];
}

function cleanText(typed: string): string {
  const refuse = (message: string): Error => new CasebookError('bad-lesson', message);
  if (typed.length > MAX_CHARACTERS) {
    throw refuse('A lesson is at most 20,000 characters. Put longer text in raw/, where lessons are drawn from it.');
  }
  const text = redactRemembered(withoutPrivate(typed).replaceAll('\0', '').normalize('NFC')).trim();
  if (!text) throw refuse('There is nothing to remember. Give the lesson as text.');
  if (holdsSecret(text))
    throw refuse('The text seems to hold a secret, so it was not stored. Say it without the secret.');
  return text;
}

/** A lesson's `avoid` is not taken over, since the command may be the very thing that has changed. */
function cuesOf(old: Lesson | undefined, project: string | undefined): Partial<Traits> {
  if (!old || !old.project !== !project) return {};
  const { appliesWhen, topics, error, before, files, platform, machine, agent } = old;
  return { appliesWhen, topics, error, before, files: project ? files : [], platform, machine, agent };
}

/** Stores words as they are, with no model call. The same words in the same scope are one note. */
export async function remember(noteStore: NoteStore, memo: Memo): Promise<Lesson> {
  const { kind = 'knowledge', reviewReason, replaces: olds = [] } = memo;
  const project = memo.project ?? confidentialHome(noteStore, memo.learnedIn)?.name;
  // What the user declares for every project is tied to none.
  const learnedIn = project || reviewReason ? (memo.learnedIn ?? project) : undefined;
  const text = cleanText(memo.text);
  const title = titleFrom(text);
  const isSameLesson = (lesson: Pick<Lesson, 'title' | 'text' | 'project'>): boolean =>
    lesson.title === title &&
    oneLine(lesson.text) === oneLine(text) &&
    sameScope(noteStore.projects, lesson.project, project);

  const replaces = olds.map(({ id }) => id);

  async function store(): Promise<Lesson> {
    const known = noteStore.lessons.find(isSameLesson);
    if (known) {
      // What a proposal wanted to replace is not agreed to along with its words.
      const replacing = replaces.filter((id) => id !== known.id);
      const replacesAnew = known.status === 'review' || replacing.length > 0;
      const change = {
        status: 'active',
        review_reason: undefined,
        ...(replacesAnew && { replaces: replacing, supersedes: undefined }),
      };
      const isWanted = known.status !== 'active' && !reviewReason;
      return isWanted
        ? setProperties(noteStore, known, change, { action: 'remembered again', automatic: false })
        : known;
    }
    if (reviewReason && (await deletedLessons(noteStore.vaultFolder)).some(isSameLesson)) {
      throw new CasebookError('dismissed', 'The user has deleted this lesson. It is stored again only if they ask.');
    }
    const now = new Date();
    const language = languageFor(noteStore.vaultFolder.machine, text);
    return createNote(noteStore, {
      id: contentHash([now.toISOString(), project, text].join('\n')),
      traits: { ...cuesOf(olds[0], project), kind, title, project, learnedIn, reviewReason },
      body: formatBody({ title, language, sections: { text } }),
      byUser: !reviewReason,
      extra: { ...datedProperties(now), replaces, supersedes: linksTo(olds) },
    });
  }

  return noteStore.exclusively(async () => {
    const lesson = await store();
    if (olds.length > 0) await settleSupersession(noteStore);
    return lesson;
  });
}
