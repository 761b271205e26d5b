import { codeOf, messageOf } from '../text/errors';
import { redact } from '../text/redact';
import { readFile, type VaultFolder } from '../vault/folder';
import type { FileEntry } from '../vault/listing';
import type { Lesson } from './lesson';
import { isAllPrivate } from './format/private-text';
import { readNote } from './format/read-note';

export const MAX_NOTE_BYTES = 2_000_000;

/** A file under `notes/` as it was last read: its lesson, or why it has none. */
export interface ReadFile extends FileEntry {
  lesson?: Lesson;
  problem?: string;
}

/** Nothing, or properties that break off before their first colon. Any later cut is caught by the missing `---`. */
const UNWRITTEN = /^(?:-{0,3}|---\s+[\w-]+)$/;
const NEW_NOTE_NAME = /^(?:Untitled|무제(?: 파일)?)(?: \d+)?$/;

/** What Obsidian's "New note" makes, before anything is typed. */
const isUntouched = ({ title, text, avoid, filing }: Lesson): boolean =>
  text === '' && avoid.length === 0 && !filing.managed && NEW_NOTE_NAME.test(title);

/** A file that sync has emptied, or only begun to deliver, names no project, and must not pass for a global lesson. */
export const isUnwritten = (markdown: string): boolean => UNWRITTEN.test(markdown.trim());

function readWritten(path: string, markdown: string): Pick<ReadFile, 'lesson' | 'problem'> {
  const lesson = readNote(path, markdown);
  // With all of its text private, the file name alone would tell what the note is about.
  if (isUntouched(lesson) || (lesson.text === '' && isAllPrivate(markdown))) return {};
  return isUnwritten(markdown) ? { problem: 'It has no text yet. Write the lesson, or let sync finish.' } : { lesson };
}

/** Never throws, so that one bad file leaves the others working. */
export function readEntry(vaultFolder: VaultFolder, entry: FileEntry): ReadFile {
  if (entry.size > MAX_NOTE_BYTES)
    return { ...entry, problem: 'It is larger than 2 MB. Split it, or move it to raw/.' };
  try {
    const markdown = readFile(vaultFolder, entry.path);
    return markdown === undefined ? entry : { ...entry, ...readWritten(entry.path, markdown) };
  } catch (error) {
    // A lock or a permission passes without a change to the file's time, so such a note is stored as out of date.
    const modified = /^E[A-Z]+$/.test(codeOf(error) ?? '') ? 0 : entry.modified;
    return { ...entry, modified, problem: redact(messageOf(error)) };
  }
}
