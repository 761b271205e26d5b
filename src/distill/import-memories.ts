// Turns what other memory tools have already distilled into notes, with no model call.
import type { Memory } from '../ingest/memories/memory';
import { markOf } from '../ingest/memories/shared-lessons';
import { safeText, safeTitle } from '../ingest/prepare';
import { markMemoriesTaken } from '../ingest/raw/cache';
import { rawParts } from '../ingest/raw/parts';
import type { Scan } from '../ingest/scan';
import { AGENTS } from '../machine/agents';
import { languageFor } from '../machine/machine';
import { applyChanges } from '../notes/apply';
import type { Draft } from '../notes/change';
import { doubtOf, reasonFor } from '../notes/doubts';
import { setProperties } from '../notes/edit';
import { CATEGORIES, PLATFORMS, type Lesson } from '../notes/lesson';
import type { NoteStore } from '../notes/note-store';
import { projectId } from '../notes/projects';
import { settleSupersession } from '../notes/supersession';
import { contentHash } from '../text/hash';
import { asChoice } from '../vault/values';

/** `source` is the file under `raw/`, for a memory that was dropped there. */
type Found = Memory & { source?: string };

function reviewReasonOf({ outdated, doubtful, scope, project, shared }: Memory): string | undefined {
  // A replaced memory is held back from the moment that its note exists until it is marked as superseded.
  if (outdated) return reasonFor('toolReplaced');
  if (scope === 'project' && !project) return reasonFor('whichProject');
  if (shared) return reasonFor('teammate');
  return doubtful ? reasonFor('toolUnsure') : undefined;
}

function draftOf({ vaultFolder }: NoteStore, memory: Memory): Draft {
  const safeList = (items: string[] = []): string[] => items.map(safeTitle);
  const sections = Object.entries(memory.sections).map(([name, text = '']) => [name, safeText(text)] as const);
  return {
    kind: memory.kind,
    title: safeTitle(memory.title),
    language: languageFor(vaultFolder.machine, sections.map(([, text]) => text).join('\n')),
    confidence: memory.doubtful ? 'medium' : 'high',
    category: asChoice(memory.category, CATEGORIES),
    sections: Object.fromEntries(sections),
    project: memory.project,
    platform: PLATFORMS.find((platform) => memory.shared?.only.includes(platform)),
    agent: AGENTS.find((agent) => memory.shared?.only.includes(agent)),
    avoid: [],
    appliesWhen: safeList(memory.appliesWhen),
    entities: safeList(memory.entities),
    files: safeList(memory.files),
    topics: safeList(memory.topics),
    reviewReason: reviewReasonOf(memory),
  };
}

/** The first half names the memory, and the second what it says, so an edited one is known as the same memory. */
const evidenceHash = (memory: Memory, { title, sections }: Draft): string =>
  `${contentHash(memory.id ?? memory.shared?.mark ?? title)}-${contentHash(JSON.stringify(sections))}`;

const notesByEvidence = (
  { lessons }: NoteStore,
  keyOf: (hash: string, lesson: Lesson) => string,
): Map<string, Lesson> =>
  new Map(lessons.flatMap((lesson) => lesson.filing.evidence.slice(0, 1).map((hash) => [keyOf(hash, lesson), lesson])));

/** Links the notes as the other tool had linked its memories. What the user has changed since is left alone. */
async function keepSupersession(
  noteStore: NoteStore,
  memories: { memory: Memory; hash: string }[],
  written: Lesson[],
): Promise<void> {
  const notes = notesByEvidence(noteStore, (hash) => hash);
  const noteOf = new Map(memories.map(({ memory, hash }) => [memory.id, notes.get(hash)]));
  const isNew = new Set(written.map(({ id }) => id));
  const pairs = memories.flatMap(({ memory: { id, supersedes = [], supersededBy } }) => [
    ...supersedes.map((old) => [id, old]),
    ...(supersededBy ? [[supersededBy, id]] : []),
  ]);
  for (const [heirId, oldId] of pairs) {
    const [heir, old] = [noteStore.at(noteOf.get(heirId)?.path ?? ''), noteOf.get(oldId)];
    if (!heir || !old || !(isNew.has(heir.id) || doubtOf(old) === 'toolReplaced')) continue;
    await setProperties(noteStore, heir, { replaces: [...new Set([...heir.replaces, old.id])] });
  }
  for (const old of noteStore.lessons.filter(
    (lesson) => doubtOf(lesson) === 'toolReplaced' && lesson.status === 'review',
  )) {
    await setProperties(noteStore, old, { status: 'superseded', review_reason: undefined });
  }
  await settleSupersession(noteStore);
}

/** Returns the notes that are new. Call `refresh` afterwards. */
export async function importMemories(noteStore: NoteStore, found: Found[]): Promise<Lesson[]> {
  const keyOf = (hash: string, { project }: Pick<Draft, 'project'>): string =>
    `${hash.split('-')[0]} ${project ? projectId(noteStore.projects, project) : ''}`;
  // The entries that this vault shared are its own notes already.
  const ownMarks = new Set<string | undefined>(noteStore.lessons.map(({ id }) => markOf(id)));
  const memories = found
    .filter(({ shared }) => !ownMarks.has(shared?.mark))
    .map((memory) => {
      const draft = draftOf(noteStore, memory);
      return { memory, draft, hash: evidenceHash(memory, draft) };
    });
  const present = new Set(memories.map(({ hash }) => hash));
  // A note is an earlier version only if it is in use and its own text is no longer among the memories.
  const earlier = notesByEvidence(noteStore, (hash, lesson) =>
    lesson.status === 'active' && !present.has(hash) ? keyOf(hash, lesson) : '',
  );

  const written = await applyChanges(
    noteStore,
    memories.map(({ memory: { source, date = new Date().toISOString() }, draft, hash }) => {
      const replaces = earlier.get(keyOf(hash, draft));
      const reviewReason =
        replaces?.edited && doubtOf(draft) !== 'toolReplaced' ? reasonFor('usersNote') : draft.reviewReason;
      return { type: 'add', draft: { ...draft, reviewReason }, evidence: { hash, source, date }, replaces };
    }),
  );
  // Otherwise a copy would return to the shared file after its author had taken the lesson out.
  const sharedHashes = new Set(memories.flatMap(({ memory, hash }) => (memory.shared ? hash : [])));
  for (const lesson of written.filter(({ filing }) => sharedHashes.has(filing.evidence[0] ?? ''))) {
    await noteStore.exclusively(() => setProperties(noteStore, lesson, { share: false }));
  }
  if (found.some(({ id }) => id)) await noteStore.exclusively(() => keepSupersession(noteStore, memories, written));
  return written.flatMap(({ path }) => noteStore.at(path) ?? []);
}

/** All the files are read together, because one may supersede another. */
export async function takeDroppedMemories(
  noteStore: NoteStore,
  { memories: files }: Pick<Scan, 'memories'>,
): Promise<void> {
  const found: Found[] = [];
  for (const file of files) {
    for await (const { memories = [] } of rawParts(noteStore.vaultFolder, file)) {
      for (const memory of memories) found.push({ ...memory, source: file.path });
    }
  }
  await importMemories(noteStore, found);
  markMemoriesTaken(noteStore.vaultFolder, files);
}
