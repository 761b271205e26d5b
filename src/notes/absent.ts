// A note that is not there may have been deleted. It may also be in the cloud, moved aside, or on another git branch.
import fs from 'node:fs';
import path from 'node:path';
import { namesIn, readJson, writeJson } from '../machine/files';
import { pacer } from '../machine/pace';
import { clearProblem, reportProblem } from '../machine/problems';
import { counted } from '../text/shorten';
import { absolute } from '../vault/folder';
import { missingRecords } from '../vault/missing-records';
import { isEvicted } from '../vault/placeholders';
import type { WritableVaultFolder } from '../vault/writer';
import { isVersionOf, originalOf } from './conflict-copies';
import { deletedLessons, recordDeletion } from './deletions';
import { forgottenIds, readLessonRecords } from './history';
import type { Lesson } from './lesson';
import { notesState } from './note-cache';
import type { Projects } from './projects';

/** A note that is neither served nor taken as deleted. Unless it is evicted, it waits for the user's answer. */
export interface AbsentNote {
  lesson: Lesson;
  isEvicted: boolean;
}

/** What is needed of the note store, which imports this file. */
interface PresentNotes {
  vaultFolder: WritableVaultFolder;
  projects: Projects;
  lessons: Lesson[];
  byId(id: string): Lesson | undefined;
  isPresent(path: string): boolean;
}

/** People delete notes one or a few at a time. */
const MANY = 10;

/** A note that was moved is known again by its id, or by its text if it has none. A conflict copy is no loss. */
function notElsewhere(notes: PresentNotes, gone: Lesson[]): Lesson[] {
  const unknown = gone.filter(({ id, path }) => !notes.byId(id) && !notes.isPresent(originalOf(path) ?? ''));
  const texts = new Set(unknown.map(({ text }) => text));
  if (texts.size > 0)
    for (const { id, path, text } of notes.lessons) if (id === path.normalize('NFC')) texts.delete(text);
  return unknown.filter(({ text, filing }) => filing.managed || texts.has(text));
}

async function notYetRecorded({ vaultFolder }: PresentNotes, gone: Lesson[]): Promise<Lesson[]> {
  if (gone.length === 0) return [];
  const forgotten = forgottenIds(await readLessonRecords(vaultFolder));
  const recorded = new Map((await deletedLessons(vaultFolder)).map(({ id, title }) => [id, title]));
  return gone.filter(({ id, title }) => !forgotten.has(id) && recorded.get(id) !== title);
}

/** Many notes, most of them, a whole folder, or any that went together with records, which nobody deletes by hand. */
function isMassDisappearance({ vaultFolder, lessons }: PresentNotes, gone: Lesson[]): boolean {
  if (gone.length >= MANY || (gone.length > 1 && gone.length > lessons.length)) return true;
  const lostFolder = gone.some((lesson) => !fs.existsSync(absolute(vaultFolder, path.dirname(lesson.path))));
  return lostFolder || missingRecords(vaultFolder).length > 0;
}

/** rclone has renamed it after a conflict, to names that are not those of notes. */
const isInConflict = ({ vaultFolder }: PresentNotes, { path: file }: Lesson): boolean =>
  namesIn(absolute(vaultFolder, path.dirname(file))).some((name) => isVersionOf(path.basename(file), name));

function report({ vaultFolder: { machine } }: PresentNotes, count: number): void {
  if (count === 0) return clearProblem(machine, 'missing-notes');
  reportProblem(
    machine,
    'missing-notes',
    `The vault is missing ${counted(count, 'note')}. Nothing counts as deleted until you say so: run \`casebook missing\`.`,
  );
}

/**
 * Judges the notes that have just `gone` together with those that were absent before, records the deleted ones, and
 * returns the others. `isDeleted` names the paths that are known to have been deleted on purpose.
 */
export async function judgeAbsent(
  notes: PresentNotes,
  gone: Lesson[],
  isDeleted: (path: string) => boolean,
): Promise<AbsentNote[]> {
  const { vaultFolder } = notes;
  const file = notesState(vaultFolder, 'absent.json');
  const before = readJson<AbsentNote[]>(file) ?? [];
  if (before.length + gone.length === 0) return [];

  const byPath = new Map([...before.map(({ lesson }) => lesson), ...gone].map((lesson) => [lesson.path, lesson]));
  const notBack = [...byPath.values()].filter(({ path }) => !notes.isPresent(path));
  const absent = (await notYetRecorded(notes, notElsewhere(notes, notBack))).map((lesson) => ({
    lesson,
    isEvicted: isEvicted(vaultFolder, lesson.path),
  }));
  const unexplained = new Set(
    absent.flatMap(({ lesson, isEvicted }) => (isEvicted || isDeleted(lesson.path) ? [] : lesson)),
  );
  const wasWaiting = new Set(before.flatMap(({ lesson, isEvicted }) => (isEvicted ? [] : lesson.path)));
  const waits =
    unexplained.size > 0 &&
    ([...unexplained].some(({ path }) => wasWaiting.has(path)) ||
      isMassDisappearance(notes, [...unexplained]) ||
      [...unexplained].some((lesson) => isInConflict(notes, lesson)));

  const kept: AbsentNote[] = [];
  const pace = pacer();
  for (const note of absent) {
    if (note.isEvicted || (waits && unexplained.has(note.lesson))) kept.push(note);
    else recordDeletion(vaultFolder, notes.projects, note.lesson);
    await pace();
  }
  if (JSON.stringify(kept) !== JSON.stringify(before)) {
    writeJson(file, kept);
    report(notes, waits ? unexplained.size : 0);
  }
  return kept;
}
