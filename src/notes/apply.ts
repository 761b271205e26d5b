import { pacer } from '../machine/pace';
import { contentHash } from '../text/hash';
import { detectLanguage } from '../text/language';
import type { Change, Draft, Evidence } from './change';
import { createNote, datedProperties } from './create-note';
import { wordingHash } from './deletions';
import { setProperties } from './edit';
import { eventsOf, forgottenIds, readHistory, record } from './history';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { linksTo, referenceTo } from './links/link';
import { findRelatives, type Relatives } from './links/relatives';
import { formatBody } from './format/note-body';
import { sameProject } from './projects';
import { addEvidence, dateOf } from './repeat';
import { confidentialHome, projectFor } from './project/scope';
import { hasLapsed, settleSupersession } from './supersession';

const PROPOSAL_REASON = 'It was met in a second project. Accept it to use it in every project.';

/** What one call of `applyChanges` knows, worked out once however many changes there are. */
interface Batch {
  noteStore: NoteStore;
  /** By id, so that a note written a moment ago is found without shelving the whole note store again. */
  paths: Map<string, string>;
  /** `id hash` for each source that a lesson is recorded to have. */
  cited: Set<string>;
  /** The ids, and the hashed titles and quotes, of the lessons that were written once and are gone. */
  gone: Set<string>;
  relatives: Relatives;
}

const current = ({ noteStore, paths }: Batch, id: string): Lesson | undefined => noteStore.at(paths.get(id) ?? '');

async function openBatch(noteStore: NoteStore): Promise<Batch> {
  const history = await readHistory(noteStore.vaultFolder);
  const forgotten = forgottenIds(history);
  const citations = eventsOf(history, 'cited');
  const isGone = ({ id }: { id: string }): boolean => !noteStore.byId(id) && !forgotten.has(id);
  const titles = citations.filter(isGone).flatMap(({ id, wording }) => [id, wording]);
  const quotes = eventsOf(history, 'quotes-refused').flatMap((entry) => (isGone(entry) ? entry.wordings : []));
  return {
    noteStore,
    paths: new Map(noteStore.lessons.map(({ id, path }) => [id, path])),
    cited: new Set(citations.map(({ id, hash }) => `${id} ${hash}`)),
    gone: new Set([...titles, ...quotes]),
    relatives: await findRelatives(noteStore),
  };
}

/** After the note, so that a lesson on record whose note is missing can only have been deleted. */
function cite({ noteStore, cited }: Batch, lesson: Lesson, { hash, source }: Evidence): void {
  if (cited.has(`${lesson.id} ${hash}`)) return;
  cited.add(`${lesson.id} ${hash}`);
  const wording = wordingHash(noteStore.projects, lesson.title, lesson.project);
  record(noteStore.vaultFolder, { event: 'cited', id: lesson.id, wording, hash, source });
}

async function add(
  batch: Batch,
  id: string,
  draft: Draft,
  evidence: Evidence,
  olds: Lesson[],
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
      sources: evidence.source === undefined ? [] : [referenceTo(evidence.source)],
      related: linksTo(relatives.of({ ...draft, id, replaces })),
      supersedes: linksTo(olds),
      seen: 1,
      ...datedProperties(dateOf(evidence)),
      replaces,
      evidence: [evidence.hash],
    },
  });
  batch.paths.set(id, lesson.path);
  relatives.add(lesson);
  cite(batch, lesson, evidence);
  return lesson;
}

async function count(batch: Batch, lesson: Lesson, evidence: Evidence): Promise<Lesson | undefined> {
  const counted = await addEvidence(batch.noteStore, lesson, evidence);
  cite(batch, lesson, evidence);
  // Being met again earns a lesson that lapsed unseen another turn in the inbox.
  return counted && hasLapsed(counted) ? setProperties(batch.noteStore, counted, { status: 'review' }) : counted;
}

/** One proposal stands for all the projects that have met a lesson. `twins` are the other project's own notes of it. */
async function proposeGlobal(
  batch: Batch,
  lesson: Lesson,
  evidence: Evidence,
  twins: Lesson[],
): Promise<Lesson | undefined> {
  const { noteStore } = batch;
  if (confidentialHome(noteStore, lesson.project) ?? confidentialHome(noteStore, evidence.project)) return undefined;
  const proposal = noteStore.lessons.find(({ project, replaces }) => !project && replaces.includes(lesson.id));
  if (proposal) {
    const replaces = [...new Set([...proposal.replaces, ...twins.map(({ id }) => id)])];
    return count(batch, await setProperties(noteStore, proposal, { replaces }), evidence);
  }
  // The second project's wording was checked for what must not travel, and goes with the quote if that one is forgotten.
  const [wording = lesson] = twins;
  const draft: Draft = {
    ...wording,
    language: detectLanguage(wording.text) ?? 'en',
    confidence: 'medium',
    sections: { text: wording.text },
    project: undefined,
    learnedIn: evidence.project,
    files: [],
    reviewReason: PROPOSAL_REASON,
  };
  return add(batch, contentHash(`global\n${lesson.id}`), draft, evidence, [lesson, ...twins]);
}

/** The same source and wording always give the same id, which is what makes a replay add nothing. */
const idOf = ({ title, project = '' }: Draft, { hash }: Evidence): string =>
  contentHash([hash, project, title].join('\n'));

async function applyChange(batch: Batch, change: Change, changes: Change[]): Promise<Lesson | undefined> {
  const { evidence } = change;
  if (change.type === 'add') {
    const old = change.replaces && current(batch, change.replaces.id);
    return add(batch, idOf(change.draft, evidence), change.draft, evidence, old ? [old] : []);
  }
  const lesson = current(batch, change.lesson.id);
  if (!lesson) return undefined;
  if (!lesson.project || !evidence.project || sameProject(batch.noteStore.projects, lesson.project, evidence.project)) {
    return count(batch, lesson, evidence);
  }
  const twins = changes.flatMap((other) =>
    other.type === 'add' && other.evidence.hash === evidence.hash && other.evidence.quote === evidence.quote
      ? (current(batch, idOf(other.draft, other.evidence)) ?? [])
      : [],
  );
  return proposeGlobal(batch, lesson, evidence, twins);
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
