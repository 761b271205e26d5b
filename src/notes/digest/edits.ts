// The two things that a user can do to a lesson through a digest: remove its entry, and put it back.
import { readJson, readText, writeAtomically } from '../../machine/files';
import { nameKey } from '../../vault/file-name';
import { setProperties } from '../edit';
import type { Lesson } from '../lesson';
import { linkedLesson } from '../links/link';
import { notesState } from '../note-cache';
import type { NoteStore } from '../note-store';
import { entryWordings } from './entry';
import { refOf } from './listed';
import { BULLET, isOldEntry, sealOf, wordsIn, type ParsedDigest, type Recognise } from './parse';

/** An entry's title: a link, or bold words that a link may follow. */
const TITLE = /^(?:\[\[(?<target>[^[\]|]+)(?:\|(?<label>[^[\]]*))?\]\]|\*\*(?<bold>.+?)\*\*(?: \[\[[^[\]]+\|↗\]\])?)/;

/** By `refOf`, the entries removed on this machine whose lessons are still retired, and the version they were removed from. */
type Removals = Record<string, { seal: string; check: string }>;

const removalsFile = ({ vaultFolder }: NoteStore): string => notesState(vaultFolder, 'removed-entries.json');
const readRemovals = (noteStore: NoteStore): Removals => readJson<Removals | null>(removalsFile(noteStore)) ?? {};

/** The lesson that a list item opens with, the title as it shows, and the words after it. */
function readItem(noteStore: NoteStore, line: string): { lesson: Lesson; label?: string; rest: string } | undefined {
  const words = BULLET.test(line) ? wordsIn(line) : '';
  const title = TITLE.exec(words);
  if (!title) return undefined;
  const { label, bold = '' } = title.groups ?? {};
  const link = /\[\[[^[\]]+\]\]$/.exec(title[0])?.[0];
  const lesson = link
    ? linkedLesson(noteStore, link)
    : noteStore.lessons.find(({ title: name }) => nameKey(name) === nameKey(bold));
  return lesson && { lesson, label: bold || label, rest: words.slice(title[0].length) };
}

/** Knows an entry that a digest's own list does not: one that was moved, put back, or whose link Obsidian has updated. */
export function entryRecogniser(noteStore: NoteStore): Recognise {
  const removed = new Map(Object.entries(readRemovals(noteStore)).map(([ref, { seal }]) => [seal, ref]));
  return (line, isInList) => {
    const known = BULLET.test(line) && removed.get(sealOf(line));
    if (known) return known;
    const item = readItem(noteStore, line);
    // Outside the list, a bare link is the user's own.
    if (!item || (!item.rest && !isInList)) return undefined;
    const isUnchanged = entryWordings(item.lesson, false).some((wording) => {
      const entry = readItem(noteStore, wording);
      return entry?.rest === item.rest && (item.label ?? entry.label) === entry.label;
    });
    return isUnchanged || isOldEntry(line) ? refOf(item.lesson.id) : undefined;
  };
}

/** The lessons whose entries the user has reworded, or written for themselves. The user's line then stands for the lesson. */
export function rewordedIn(noteStore: NoteStore, ownText: string): Lesson[] {
  const items = ownText.split('\n').flatMap((line) => readItem(noteStore, line) ?? []);
  return items.flatMap(({ lesson, rest }) => (rest ? lesson : []));
}

/** Retires each lesson whose entry has gone from every digest, and revives each whose entry has come back to any. */
export async function applyEdits(noteStore: NoteStore, digests: ParsedDigest[]): Promise<void> {
  const removals = readRemovals(noteStore);
  const kept = new Set(
    digests.flatMap(({ present, added, ownText }) => [
      ...present,
      ...added,
      ...rewordedIn(noteStore, ownText).map(({ id }) => refOf(id)),
    ]),
  );
  const removed: Removals = {};
  const returned = new Set<string>();
  for (const { listed, present, added, check, isDamaged } of digests) {
    for (const ref of isDamaged ? [] : added) if (!listed.has(ref)) returned.add(ref);
    if (check === undefined) continue;
    for (const [ref, seal] of listed) {
      if (!kept.has(ref)) removed[ref] = { seal, check };
      // An editor's undo restores the very version that the entry was removed from. Any other is an old copy from sync.
      else if (present.has(ref) && removals[ref]?.check === check) returned.add(ref);
    }
  }
  if (returned.size + Object.keys({ ...removals, ...removed }).length === 0) return;

  const remembered: Removals = {};
  for (const lesson of noteStore.lessons) {
    const ref = refOf(lesson.id);
    const [now, earlier] = [removed[ref], removals[ref]];
    if (lesson.status === 'active' && now) {
      await setProperties(
        noteStore,
        lesson,
        { status: 'retired' },
        { action: 'removed from a digest', automatic: false },
      );
      remembered[ref] = now;
    } else if (lesson.status === 'retired' && returned.has(ref)) {
      const change = { status: 'active', review_reason: undefined };
      await setProperties(noteStore, lesson, change, { action: 'put back in a digest', automatic: false });
    } else if (lesson.status === 'retired' && earlier) remembered[ref] = earlier;
  }
  const text = JSON.stringify(remembered);
  if (text !== readText(removalsFile(noteStore))) writeAtomically(removalsFile(noteStore), text);
}
