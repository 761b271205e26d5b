// Two machines that meet one trap between two syncs each write a note of it. Either makes them one, in the same way.
import { pacer } from '../machine/pace';
import { byClaimOfName } from './conflict-copies';
import { setProperties } from './edit';
import { eventsOf, readLessonRecords, type LessonRecords } from './history';
import type { Lesson } from './lesson';
import { sourceLinks } from './links/sources';
import type { NoteStore } from './note-store';
import { sameScope } from './projects';

const isLearned = ({ status, filing }: Lesson): boolean => status === 'active' && filing.evidence.length > 0;

/** No model is asked, so only the same title, or the same quote for the same error, makes two notes one. */
const signsOf = ({ title, error, quotes }: Lesson): string[] => [
  title.toLowerCase().replace(/[.。]$/, ''),
  ...(error ? quotes.map((quote) => `${error}\n${quote}`) : []),
];

/** One whose sources are all counted already was merged before, and the user has brought it back. */
const mayAbsorb = ({ projects }: NoteStore, kept: Lesson, duplicate: Lesson): boolean =>
  !duplicate.edited &&
  kept.platform === duplicate.platform &&
  kept.machine === duplicate.machine &&
  kept.agent === duplicate.agent &&
  sameScope(projects, kept.project, duplicate.project) &&
  duplicate.filing.evidence.some((hash) => !kept.filing.evidence.includes(hash));

/** A machine that learned both had the first at hand, and judged them to differ. */
function wereLearnedApart(records: LessonRecords, a: Lesson, b: Lesson): boolean {
  const [one, other] = [a, b].map(({ id }) => eventsOf(records, 'cited').find((entry) => entry.id === id)?.device);
  return one !== other;
}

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

/** Call it inside `exclusively`. A note that the user edited is never the one that goes. */
export async function mergeDuplicateLessons(noteStore: NoteStore): Promise<void> {
  const pace = pacer();
  const bySign = new Map<string, Lesson[]>();
  let records: LessonRecords | undefined;
  const learned = noteStore.lessons
    .filter(isLearned)
    .sort((a, b) => Number(b.edited) - Number(a.edited) || byClaimOfName(a, b));
  for (const lesson of learned) {
    const signs = signsOf(lesson);
    const alike = signs.flatMap((sign) => bySign.get(sign) ?? []).filter((one) => mayAbsorb(noteStore, one, lesson));
    if (alike.length > 0) records ??= await readLessonRecords(noteStore.vaultFolder);
    const kept = alike.find((one) => wereLearnedApart(records ?? [], one, lesson));
    if (kept) await absorb(noteStore, noteStore.at(kept.path) ?? kept, lesson);
    else for (const sign of signs) bySign.set(sign, [...(bySign.get(sign) ?? []), lesson]);
    await pace();
  }
}
