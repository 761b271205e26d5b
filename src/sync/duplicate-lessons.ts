// Two machines that meet one trap between two syncs each write a note of it. The one that syncs second makes them one.
import { hasSameTitle } from '../distill/likeness';
import { pacer } from '../machine/pace';
import { setProperties } from '../notes/edit';
import type { Lesson } from '../notes/lesson';
import type { NoteStore } from '../notes/note-store';
import { sourceLinks } from '../notes/links/sources';
import { sameScope } from '../notes/projects';
import type { Origins } from './pull';

const isLearned = ({ status, filing }: Lesson): boolean => status === 'active' && filing.evidence.length > 0;

/** Sync asks no model, so only the same title, or the same quote for the same error, makes two notes one. */
const areOneLesson = (a: Lesson, b: Lesson): boolean =>
  hasSameTitle(a, b) ||
  (a.error !== undefined && a.error === b.error && a.quotes.some((quote) => b.quotes.includes(quote)));

/** One write counts the duplicate's sources and claims its place; the refresh then marks it as superseded. */
async function absorb(noteStore: NoteStore, kept: Lesson, duplicate: Lesson): Promise<void> {
  const { sources, otherSources, evidence } = kept.filing;
  const isSameProject = sameScope(noteStore.projects, kept.learnedIn, duplicate.learnedIn);
  const added = duplicate.filing.evidence.filter((hash) => !evidence.includes(hash));
  const seenAt = Math.max(kept.seenAt ?? 0, duplicate.seenAt ?? 0);
  await setProperties(noteStore, kept, {
    sources: [...new Set([...sources, ...(isSameProject ? duplicate.filing.sources : [])])],
    other_sources: [
      ...new Set([...otherSources, ...(isSameProject ? duplicate.filing.otherSources : sourceLinks(duplicate))]),
    ],
    seen: kept.seen + added.length,
    evidence: [...evidence, ...added],
    ...(seenAt > (kept.seenAt ?? 0) && { last_seen: new Date(seenAt).toISOString() }),
    replaces: [...new Set([...kept.replaces, duplicate.id])],
  });
}

/** Call it inside `exclusively`, on a note store that has read what was pulled. A note that the user edited is left alone. */
export async function mergeDuplicateLessons(noteStore: NoteStore, { hasArrived, isOnlyHere }: Origins): Promise<void> {
  const arrived = noteStore.lessons.filter((one) => isLearned(one) && hasArrived(one.path));
  if (arrived.length === 0) return;
  const pace = pacer();
  for (const own of noteStore.lessons.filter((one) => isLearned(one) && !one.edited && isOnlyHere(one.path))) {
    const kept = arrived.find(
      (other) =>
        other.platform === own.platform &&
        other.machine === own.machine &&
        sameScope(noteStore.projects, other.project, own.project) &&
        areOneLesson(own, other),
    );
    if (kept) await absorb(noteStore, kept, own);
    await pace();
  }
}
