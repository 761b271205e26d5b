import { recordedPath } from '../capture/slice/name';
import { pacer } from '../machine/pace';
import { contentHash } from '../text/hash';
import { detectLanguage } from '../text/language';
import type { Change, Draft, Evidence } from './change';
import { createNote, datedProperties } from './create-note';
import { wordingHash } from './deletions';
import { doubtOf, hasLapsed, isUnsure, reasonFor, type Doubt } from './doubts';
import { setProperties } from './edit';
import { eventsOf, forgottenIds, readLessonRecords, record } from './history';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { linksTo, referenceTo } from './links/link';
import { findRelatives, type Relatives } from './links/relatives';
import { formatBody } from './format/note-body';
import { sameProject } from './projects';
import { addEvidence, dateOf } from './repeat';
import { confidentialHome, projectFor } from './project/scope';
import { settleSupersession } from './supersession';

/** What one call of `applyChanges` knows, worked out once however many changes there are. */
interface Batch {
  noteStore: NoteStore;
  /** By id, so that a note written a moment ago is found without sorting all the notes by id again. */
  paths: Map<string, string>;
  /** `id hash` for each source that a lesson is recorded to have. */
  cited: Set<string>;
  /** `id session` for each session that taught a lesson. */
  sessions: Set<string>;
  /** The ids, and the hashed titles and quotes, of the lessons that were written once and are gone. */
  gone: Set<string>;
  relatives: Relatives;
}

const current = ({ noteStore, paths }: Batch, id: string): Lesson | undefined => noteStore.at(paths.get(id) ?? '');

async function openBatch(noteStore: NoteStore): Promise<Batch> {
  const history = await readLessonRecords(noteStore.vaultFolder);
  const forgotten = forgottenIds(history);
  const citations = eventsOf(history, 'cited');
  const isGone = ({ id }: { id: string }): boolean => !noteStore.byId(id) && !forgotten.has(id);
  const titles = citations.filter(isGone).flatMap(({ id, wording }) => [id, wording]);
  const quotes = eventsOf(history, 'quotes-refused').flatMap((entry) => (isGone(entry) ? entry.wordings : []));
  return {
    noteStore,
    paths: new Map(noteStore.lessons.map(({ id, path }) => [id, path])),
    cited: new Set(citations.map(({ id, hash }) => `${id} ${hash}`)),
    sessions: new Set(citations.flatMap(({ id, session }) => (session ? `${id} ${session}` : []))),
    gone: new Set([...titles, ...quotes]),
    relatives: await findRelatives(noteStore),
  };
}

/** After the note, so that a lesson on record whose note is missing can only have been deleted. */
function cite({ noteStore, cited, sessions }: Batch, lesson: Lesson, { hash, source, session }: Evidence): void {
  if (cited.has(`${lesson.id} ${hash}`)) return;
  cited.add(`${lesson.id} ${hash}`);
  if (session) sessions.add(`${lesson.id} ${session}`);
  const wording = wordingHash(noteStore.projects, lesson.title, lesson.project);
  record(noteStore.vaultFolder, {
    event: 'cited',
    id: lesson.id,
    wording,
    hash,
    source: source && recordedPath(source),
    session,
  });
}

async function add(
  batch: Batch,
  id: string,
  draft: Draft,
  evidence: Evidence,
  olds: Lesson[],
  refined?: Lesson,
): Promise<Lesson | undefined> {
  const { noteStore, gone, relatives } = batch;
  const known = current(batch, id);
  if (known) {
    cite(batch, known, evidence);
    return undefined;
  }
  if (draft.project) await projectFor(noteStore, draft.project);
  const wasDeleted = (words?: string): boolean =>
    !!words && gone.has(wordingHash(noteStore.projects, words, draft.project));
  if (gone.has(id) || (olds.length === 0 && [draft.title, evidence.quote].some(wasDeleted))) return undefined;

  const replaces = olds.map((old) => old.id);
  const lesson = await createNote(noteStore, {
    id,
    traits: { ...draft, learnedIn: draft.learnedIn ?? evidence.project },
    body: formatBody(draft, evidence.quote),
    byUser: false,
    extra: {
      sources: [
        ...(refined?.filing.sources ?? []),
        ...(evidence.source === undefined ? [] : [referenceTo(evidence.source)]),
      ],
      related: linksTo(relatives.of({ ...draft, id, replaces })),
      supersedes: linksTo(olds),
      seen: (refined?.seen ?? 0) + 1,
      ...datedProperties(dateOf(evidence)),
      replaces,
      evidence: [evidence.hash, ...(refined?.filing.evidence ?? [])],
    },
  });
  batch.paths.set(id, lesson.path);
  relatives.add(lesson);
  cite(batch, lesson, evidence);
  return lesson;
}

/** A second session confirms a lesson, if it can be trusted and one of the two showed more than a guess or a failure. */
function confirms({ sessions }: Batch, lesson: Lesson, { session }: Evidence, doubt: Doubt | undefined): boolean {
  if (lesson.status !== 'unconfirmed' || sessions.has(`${lesson.id} ${session}`)) return false;
  return !doubt || (isUnsure(doubt) && [doubt, doubtOf(lesson)].includes('medium'));
}

async function count(batch: Batch, lesson: Lesson, evidence: Evidence, doubt?: Doubt): Promise<Lesson | undefined> {
  const change = {
    ...(confirms(batch, lesson, evidence, doubt) && { status: 'active', review_reason: undefined }),
    // A lesson that left the full inbox returns to it when it is met again.
    ...(hasLapsed(lesson) && { status: 'review' }),
  };
  const counted = await addEvidence(batch.noteStore, lesson, evidence, change);
  cite(batch, lesson, evidence);
  return counted;
}

/** One proposal stands for all the projects that have met a lesson. `ownNotes` are the other project's own notes of it. */
async function proposeGlobal(
  batch: Batch,
  lesson: Lesson,
  evidence: Evidence,
  ownNotes: Lesson[],
): Promise<Lesson | undefined> {
  const { noteStore } = batch;
  if (confidentialHome(noteStore, lesson.project) ?? confidentialHome(noteStore, evidence.project)) return undefined;
  const proposal = noteStore.lessons.find(({ project, replaces }) => !project && replaces.includes(lesson.id));
  if (proposal) {
    const replaces = [...new Set([...proposal.replaces, ...ownNotes.map(({ id }) => id)])];
    return count(batch, await setProperties(noteStore, proposal, { replaces }), evidence);
  }
  // The second project's wording was checked for that project's details, and is erased with its quote if the project is forgotten.
  const [wording = lesson] = ownNotes;
  const draft: Draft = {
    ...wording,
    language: detectLanguage(wording.text) ?? 'en',
    confidence: 'medium',
    sections: { text: wording.text },
    project: undefined,
    learnedIn: evidence.project,
    files: [],
    reviewReason: reasonFor('secondProject'),
  };
  return add(batch, contentHash(`global\n${lesson.id}`), draft, evidence, [lesson, ...ownNotes]);
}

/** The same source and wording always give the same id, which is what makes a replay add nothing. */
const idOf = ({ title, project = '' }: Draft, { hash }: Evidence): string =>
  contentHash([hash, project, title].join('\n'));

async function applyChange(batch: Batch, change: Change, changes: Change[]): Promise<Lesson | undefined> {
  const { evidence } = change;
  if (change.type === 'add') {
    const old = change.replaces && current(batch, change.replaces.id);
    const refined = change.refines ? old : undefined;
    const isConfirmed = refined && confirms(batch, refined, evidence, doubtOf(change.draft));
    const draft = isConfirmed ? { ...change.draft, reviewReason: undefined } : change.draft;
    const id = idOf(draft, evidence);
    const added = await add(batch, id, draft, evidence, old ? [old] : [], refined);
    for (const earlier of change.earlier ?? []) {
      const lesson = current(batch, id);
      if (lesson) await count(batch, lesson, earlier, doubtOf(draft));
    }
    return added;
  }
  const lesson = current(batch, change.lesson.id);
  if (!lesson) return undefined;
  if (!lesson.project || !evidence.project || sameProject(batch.noteStore.projects, lesson.project, evidence.project)) {
    return count(batch, lesson, evidence, change.doubt);
  }
  const ownNotes = changes.flatMap((other) =>
    other.type === 'add' && other.evidence.hash === evidence.hash && other.evidence.quote === evidence.quote
      ? (current(batch, idOf(other.draft, other.evidence)) ?? [])
      : [],
  );
  return proposeGlobal(batch, lesson, evidence, ownNotes);
}

/** Returns the notes that were written or added to. Call `refresh` afterwards, for the hubs and digests. */
export async function applyChanges(noteStore: NoteStore, changes: Change[]): Promise<Lesson[]> {
  if (changes.length === 0) return [];
  return noteStore.exclusively(async () => {
    const batch = await openBatch(noteStore);
    const pace = pacer();
    const touched = new Set<string>();
    for (const change of changes.toSorted((a, b) => Number(a.type === 'repeat') - Number(b.type === 'repeat'))) {
      const lesson = await applyChange(batch, change, changes);
      if (lesson) touched.add(lesson.id);
      await pace();
    }
    await settleSupersession(noteStore);
    return [...touched].flatMap((id) => current(batch, id) ?? []);
  });
}
