import { pacer } from '../machine/pace';
import type { Properties } from '../vault/frontmatter';
import { hasLapsed, undecidedStatus } from './doubts';
import { sameItems, setProperties } from './edit';
import { isRecallable, type Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { isDeadNoteLink, linkedLesson, linksTo } from './links/link';
import { sameProject } from './projects';
import { tagFor, tagsOf } from './format/tags';

const wasAccepted = (lesson: Lesson): boolean => !['review', 'rejected'].includes(lesson.status) && !hasLapsed(lesson);

const isInUse = (lesson: Lesson): boolean => isRecallable(lesson) || lesson.status === 'review';

/** What a lesson claims to replace. A renamed note without an id is found by the link. */
function claimedBy(noteStore: NoteStore, { replaces, filing }: Lesson): Lesson[] {
  const found = replaces.flatMap((id) => noteStore.byId(id) ?? []);
  if (found.length === replaces.length) return found;
  const linked = filing.supersedes.flatMap((link) => linkedLesson(noteStore, link) ?? []);
  return [...new Set([...found, ...linked.filter((old) => !old.filing.managed)])];
}

const isOfOtherProject = ({ projects }: NoteStore, old: Lesson, project: string | undefined): boolean =>
  !!old.project && !!project && !sameProject(projects, old.project, project);

/** What a lesson supersedes, or will once it is accepted. A project's lesson never takes another project's out of use. */
export const replacedBy = (noteStore: NoteStore, replacement: Lesson): Lesson[] =>
  claimedBy(noteStore, replacement).filter(
    (old) => !isInUse(old) || !isOfOtherProject(noteStore, old, replacement.project),
  );

async function bringBack(noteStore: NoteStore, olds: Lesson[]): Promise<void> {
  for (const old of olds.filter(({ status }) => status === 'superseded')) {
    await setProperties(noteStore, old, { status: 'active' }, { action: 'brought back', automatic: true });
  }
}

/** Call before a global lesson withdraws into `project`: the other projects that it served get their own notes back. */
export const releaseReplaced = (noteStore: NoteStore, replacement: Lesson, project: string): Promise<void> =>
  bringBack(
    noteStore,
    replacedBy(noteStore, replacement).filter((old) => isOfOtherProject(noteStore, old, project)),
  );

/**
 * For a lesson that the user moves to `project`. What it replaced elsewhere, global lessons included, is in use again.
 * Returns the properties that give up those claims, if it has any.
 */
export async function narrowClaims(
  noteStore: NoteStore,
  replacement: Lesson,
  project: string,
): Promise<Properties | undefined> {
  const claimed = claimedBy(noteStore, replacement);
  const kept = claimed.filter((old) => sameProject(noteStore.projects, old.project, project));
  if (kept.length === replacement.replaces.length) return undefined;
  await bringBack(
    noteStore,
    claimed.filter((old) => !kept.includes(old)),
  );
  return { replaces: kept.map(({ id }) => id), supersedes: linksTo(kept) };
}

/** A lesson that is, was or may become superseded, and the notes that claim to replace it. */
interface Succession {
  old: Lesson;
  replacements: Lesson[];
  /** The replacement that its `superseded_by` names. */
  linked?: Lesson;
  hasDeadLink: boolean;
}

function successions(noteStore: NoteStore, claimants: Lesson[]): Succession[] {
  const replacementsOf = new Map<Lesson, Lesson[]>();
  for (const replacement of claimants) {
    for (const old of replacedBy(noteStore, replacement))
      replacementsOf.set(old, [...(replacementsOf.get(old) ?? []), replacement]);
  }
  const olds = new Set([...replacementsOf.keys(), ...noteStore.lessons.filter(({ filing }) => filing.supersededBy)]);
  return [...olds].map((old) => {
    const link = old.filing.supersededBy ?? '';
    const target = linkedLesson(noteStore, link);
    // A note without an id that was renamed outside Obsidian has only its own link to go by.
    const lost = target && !old.filing.managed && target.replaces.length > 0 ? [target] : [];
    const replacements = (replacementsOf.get(old) ?? lost).filter(({ id }) => id !== old.id);
    return {
      old,
      replacements,
      linked: replacements.find(({ id }) => id === target?.id),
      hasDeadLink: isDeadNoteLink(noteStore, link),
    };
  });
}

/** The user has set its status back, and it still bears a mark of having been superseded. */
const isRevived = ({ old, linked, hasDeadLink }: Succession): boolean =>
  isInUse(old) && (linked !== undefined || hasDeadLink || old.filing.tags.includes(tagFor('superseded')));

const withoutMarks = ({ filing }: Lesson): Properties => ({
  superseded_by: undefined,
  tags: filing.tags.filter((tag) => tag !== tagFor('superseded')),
});

async function settleOld(noteStore: NoteStore, { old, replacements, linked, hasDeadLink }: Succession): Promise<void> {
  // An unconfirmed lesson never takes the place of an active one.
  const active = replacements.filter((replacement) =>
    old.status === 'active' ? replacement.status === 'active' : isRecallable(replacement),
  );
  const accepted = [...(linked ? [linked] : []), ...active, ...replacements].filter(wasAccepted);
  const isOurLink = linked !== undefined || hasDeadLink;

  if (isInUse(old)) {
    if (active.length === 0) return;
    const status = 'superseded';
    const change = { status, superseded_by: linksTo(active)[0], tags: tagsOf({ ...old, status }, old.filing.tags) };
    await setProperties(noteStore, old, change, { action: status, automatic: true });
  } else if (old.status === 'superseded' && isOurLink && replacements.length > 0 && accepted.length === 0) {
    // The acceptance was taken back.
    const status = undecidedStatus(old);
    await setProperties(noteStore, old, { status, ...withoutMarks(old) });
  } else if (isOurLink || old.filing.supersededBy === undefined) {
    const link = old.status === 'superseded' ? linksTo(accepted)[0] : undefined;
    if (link !== old.filing.supersededBy) await setProperties(noteStore, old, { superseded_by: link });
  }
}

async function settleReplacement(noteStore: NoteStore, replacement: Lesson, olds: Lesson[]): Promise<void> {
  // Sync may still bring a note that is not here. A path, though, would match the next note written under that name.
  const awaited = replacement.replaces.filter(
    (id) => !noteStore.byId(id) && (!id.startsWith('notes/') || noteStore.has(id)),
  );
  const replaces = [...olds.map(({ id }) => id), ...awaited];
  const supersedes = linksTo(olds);
  if (
    sameItems(replaces.toSorted(), replacement.replaces.toSorted()) &&
    sameItems(supersedes.toSorted(), replacement.filing.supersedes.toSorted())
  )
    return;
  await setProperties(noteStore, replacement, { replaces, supersedes });
}

/**
 * Brings statuses and the links in both directions into line with each note's `replaces`. It goes by what the notes say
 * now, so it serves a change of property as well as a command, and finishes whatever was interrupted.
 */
export async function settleSupersession(noteStore: NoteStore): Promise<void> {
  const pace = pacer();
  // By id, so that every machine links a note with two replacements to the same one.
  const claimants = noteStore.lessons
    .filter(({ replaces, filing }) => filing.managed && replaces.length > 0)
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  const all = successions(noteStore, claimants);
  const oldsOf = new Map<string, Lesson[]>();

  for (const succession of all.filter((one) => !isRevived(one))) {
    await settleOld(noteStore, succession);
    for (const { id } of succession.replacements) oldsOf.set(id, [...(oldsOf.get(id) ?? []), succession.old]);
    await pace();
  }
  for (const replacement of claimants) {
    await settleReplacement(noteStore, replacement, oldsOf.get(replacement.id) ?? []);
    await pace();
  }
  // Last, because the marks are what tells a revived lesson from one that is yet to be superseded.
  for (const { old } of all.filter(isRevived)) await setProperties(noteStore, old, withoutMarks(old));
}
