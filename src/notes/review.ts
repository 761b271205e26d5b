import { CasebookError } from '../text/errors';
import type { Properties } from '../vault/frontmatter';
import { doubtOf, reasonFor } from './doubts';
import { setProperties } from './edit';
import { eventsOf, readLessonRecords, record } from './history';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { appliesIn } from './projects';
import { rankLessons } from './rank';
import { confidentialHome, projectFor, scopeProperties } from './project/scope';
import { narrowClaims, replacedBy, settleSupersession } from './supersession';

export const INBOX_LIMIT = 100;

/** The lessons that wait for review, the most recurrent and recent first. */
export const inbox = ({ lessons }: NoteStore): Lesson[] =>
  rankLessons(lessons.filter(({ status }) => status === 'review'));

/** Retires what does not fit in the inbox, keeping its reason. A note that the user has worked on always stays. */
export async function boundInbox(noteStore: NoteStore): Promise<void> {
  for (const lesson of inbox(noteStore).slice(INBOX_LIMIT)) {
    if (lesson.edited) continue;
    const change = { status: 'retired', review_reason: lesson.reviewReason ?? reasonFor('inboxFull') };
    await setProperties(noteStore, lesson, change, { action: 'retired from the full inbox', automatic: true });
  }
}

async function currentNote(noteStore: NoteStore, id: string): Promise<Lesson> {
  if (!noteStore.byId(id)) await noteStore.reload();
  const lesson = noteStore.byId(id);
  if (lesson) return lesson;
  throw new CasebookError(
    'no-lesson',
    'That note has been deleted, or its properties do not parse. Nothing was changed.',
  );
}

async function changeNote(noteStore: NoteStore, lesson: Lesson, change: Properties, action?: string): Promise<Lesson> {
  const changed = await setProperties(noteStore, lesson, change, action ? { action, automatic: false } : undefined);
  await settleSupersession(noteStore);
  return noteStore.at(changed.path) ?? changed;
}

/** Each decision is logged and can be undone. Call `refresh` afterwards, for the tags and digests. */
function decide(
  noteStore: NoteStore,
  { id, path }: Lesson,
  action: string,
  change: (lesson: Lesson) => Properties | Promise<Properties>,
): Promise<Lesson> {
  return noteStore.exclusively(async () => {
    // By path first: a duplicate that was made a moment ago may still go by the id of its original.
    const lesson = noteStore.at(path) ?? (await currentNote(noteStore, id));
    return changeNote(noteStore, lesson, await change(lesson), action);
  });
}

/** Accepting a proposal to retire a lesson retires that lesson. */
export async function accept(noteStore: NoteStore, lesson: Lesson): Promise<Lesson> {
  const [old] = doubtOf(lesson) === 'retirement' ? replacedBy(noteStore, lesson) : [];
  if (old) return retire(noteStore, old);
  return decide(noteStore, lesson, 'accepted', () => ({ status: 'active', review_reason: undefined }));
}

export const reject = (noteStore: NoteStore, lesson: Lesson): Promise<Lesson> =>
  decide(noteStore, lesson, 'rejected', () => ({ status: 'rejected' }));

export const retire = (noteStore: NoteStore, lesson: Lesson): Promise<Lesson> =>
  decide(noteStore, lesson, 'retired', async ({ id }) => {
    const change = { status: 'retired', review_reason: undefined };
    const proposals = noteStore.lessons.filter((one) => one.replaces.includes(id) && doubtOf(one) === 'retirement');
    for (const proposal of proposals) await setProperties(noteStore, proposal, change);
    return change;
  });

export const setPinned = (noteStore: NoteStore, lesson: Lesson, pinned: boolean): Promise<Lesson> =>
  decide(noteStore, lesson, pinned ? 'pinned' : 'unpinned', () => ({ pinned: pinned || undefined }));

async function moveTo(noteStore: NoteStore, lesson: Lesson, project: string): Promise<Properties> {
  const doubt = doubtOf(lesson);
  if (doubt === 'retirement') {
    throw new CasebookError('no-scope', 'A request to retire a lesson has no scope. Accept it or reject it.');
  }
  const scope = scopeProperties(noteStore, await projectFor(noteStore, project), lesson.learnedIn);
  const claims = await narrowClaims(noteStore, lesson, project);
  const isReasonOutdated = doubt === 'secondProject' || (claims && doubt === 'wider');
  return { ...scope, ...claims, ...(isReasonOutdated && { review_reason: reasonFor('narrowed') }) };
}

/** `project` is a name or key; undefined makes the lesson global. */
export const setScope = (noteStore: NoteStore, lesson: Lesson, project: string | undefined): Promise<Lesson> =>
  decide(noteStore, lesson, project ? 'moved to a project' : 'made global', async (current) => {
    if (project) return moveTo(noteStore, current, project);
    const { learnedIn, project: present } = current;
    const home = confidentialHome(noteStore, learnedIn) ?? confidentialHome(noteStore, present);
    if (home) {
      throw new CasebookError(
        'confidential',
        `${home.name} is confidential, so its lessons cannot be global. Write the general point as a new lesson.`,
      );
    }
    // Its quotes and files must stay with the project that it leaves.
    const leaving = present && (noteStore.projects.find(present)?.keys[0] ?? present);
    return { ...scopeProperties(noteStore, undefined, learnedIn), ...(!learnedIn && { learned_in: leaving }) };
  });

export interface Undone {
  lesson: Lesson;
  /** What had been done to it, such as "accepted". */
  action: string;
}

/**
 * Takes back the last decision made on this device, or the last change to `lesson`, automatic ones included. Each call
 * goes one step further back. With `project`, only lessons that apply there count. Undefined when there is nothing left to undo.
 */
export function undo(noteStore: NoteStore, lesson?: Lesson, project?: string): Promise<Undone | undefined> {
  const { vaultFolder } = noteStore;
  const isInReach = (one?: Lesson): boolean => !!one && (!project || appliesIn(noteStore.projects, one, project));
  return noteStore.exclusively(async () => {
    const history = await readLessonRecords(vaultFolder);
    const undone = new Set(eventsOf(history, 'undone').map(({ change }) => change));
    const last = eventsOf(history, 'changed').findLast(
      ({ change, id, automatic, device }) =>
        !undone.has(change) &&
        (lesson
          ? id === lesson.id
          : !automatic && device === vaultFolder.machine.config.device && isInReach(noteStore.byId(id))),
    );
    if (!last) return undefined;
    // The marks of supersession are left for `settleSupersession`, which reads them as "the user brought this one back".
    const before = Object.entries(last.before).filter(([name]) => name !== 'superseded_by' && name !== 'tags');
    const change = Object.fromEntries(before.map(([name, value]) => [name, value ?? undefined]));
    const restored = await changeNote(noteStore, await currentNote(noteStore, last.id), change);
    record(vaultFolder, { event: 'undone', change: last.change });
    return { lesson: restored, action: last.action };
  });
}
