import { pacer } from '../machine/pace';
import { sameItems, setProperties } from './edit';
import type { Lesson } from './lesson';
import type { Library } from './library';
import { isDeadNoteLink, linkedLesson, linksTo } from './links/link';

/** It waited so long that it left the inbox: nobody has accepted it, and nobody has refused it. */
export const hasLapsed = ({ status, reviewReason }: Lesson): boolean =>
  status === 'retired' && reviewReason !== undefined;

const wasAccepted = (lesson: Lesson): boolean => !['review', 'rejected'].includes(lesson.status) && !hasLapsed(lesson);

/** What a lesson supersedes, or will once it is accepted. A renamed note without an id is found by the link. */
export function replacedBy(library: Library, { replaces, filing }: Lesson): Lesson[] {
  const found = replaces.flatMap((id) => library.byId(id) ?? []);
  if (found.length === replaces.length) return found;
  const linked = filing.supersedes.flatMap((link) => linkedLesson(library, link) ?? []);
  return [...new Set([...found, ...linked.filter((old) => !old.filing.managed)])];
}

/** Returns false when the user has made the old lesson active again, which ends the matter. */
async function settleOld(library: Library, old: Lesson, successors: Lesson[]): Promise<boolean> {
  const { status, filing } = old;
  const link = filing.supersededBy;
  const active = successors.filter((successor) => successor.status === 'active');
  const accepted = [...active, ...successors.filter(wasAccepted)];
  const target = link === undefined ? undefined : linkedLesson(library, link);
  const isDead = link !== undefined && isDeadNoteLink(library, link);
  const isSuccessor = ({ id }: Lesson): boolean => id === target?.id;

  if (status === 'active' || status === 'review') {
    if (link !== undefined) return !isDead && !successors.some(isSuccessor);
    const change = { status: 'superseded', superseded_by: linksTo(active)[0] };
    if (active.length > 0) await setProperties(library, old, change, { action: 'superseded', automatic: true });
  } else if (status === 'superseded' && accepted.length === 0 && successors.length > 0) {
    // The acceptance was taken back.
    const change = { status: old.reviewReason === undefined ? 'active' : 'review', superseded_by: undefined };
    if (isDead || successors.some(isSuccessor)) await setProperties(library, old, change);
  } else {
    const wanted = status === 'superseded' ? linksTo([...accepted.filter(isSuccessor), ...accepted])[0] : undefined;
    const isStale =
      isDead || (wanted !== undefined && wanted !== link && (link === undefined || accepted.some(isSuccessor)));
    if (isStale) await setProperties(library, old, { superseded_by: wanted });
  }
  return true;
}

/**
 * Brings statuses and the links in both directions into line with each note's `replaces`. It goes by what the notes say
 * now, so it serves a change of property as well as a command, and finishes whatever was interrupted.
 */
export async function settleSupersession(library: Library): Promise<void> {
  const pace = pacer();
  const heirs = library.lessons.filter(({ replaces, filing }) => filing.managed && replaces.length > 0);
  // By id, so that every machine links a note with two successors to the same one.
  heirs.sort((a, b) => (a.id < b.id ? -1 : 1));
  const predecessors = new Map(
    heirs.map((heir) => [heir, replacedBy(library, heir).filter(({ id }) => id !== heir.id)]),
  );
  const successors = new Map(
    library.lessons.filter(({ filing }) => filing.supersededBy).map((old): [Lesson, Lesson[]] => [old, []]),
  );
  for (const [heir, olds] of predecessors)
    for (const old of olds) successors.set(old, [...(successors.get(old) ?? []), heir]);

  const revived = new Set<Lesson>();
  for (const [old, heirsOfOld] of successors) {
    if (!(await settleOld(library, old, heirsOfOld))) revived.add(old);
    await pace();
  }
  for (const [heir, olds] of predecessors) {
    const kept = olds.filter((old) => !revived.has(old));
    // The id of a note that is not here stays: sync may still bring it.
    const replaces = [...new Set([...heir.replaces, ...kept.map(({ id }) => id)])].filter(
      (id) => !olds.some((old) => old.id === id && revived.has(old)),
    );
    const supersedes = linksTo(kept);
    if (
      !sameItems(replaces, heir.replaces) ||
      !sameItems(
        supersedes.map((link) => link.normalize('NFC')),
        heir.filing.supersedes,
      )
    ) {
      await setProperties(library, heir, { replaces, supersedes });
    }
    await pace();
  }
  // Last, because this link is what tells a revived lesson from one that is yet to be superseded.
  for (const old of revived) await setProperties(library, old, { superseded_by: undefined });
}
