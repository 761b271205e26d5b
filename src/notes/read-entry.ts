import { codeOf, messageOf } from '../text/errors';
import { redact } from '../text/redact';
import { readFile, type Book } from '../vault/book';
import type { FileEntry } from '../vault/listing';
import type { Lesson } from './lesson';
import { readNote } from './format/read-note';

export const MAX_NOTE_BYTES = 2_000_000;

/** A file under `notes/` as it was last read: its lesson, or why it has none. */
export interface ReadFile extends FileEntry {
  lesson?: Lesson;
  problem?: string;
}

/** Never throws, so that one bad file leaves the others working. */
export function readEntry(book: Book, entry: FileEntry): ReadFile {
  if (entry.size > MAX_NOTE_BYTES)
    return { ...entry, problem: 'It is larger than 2 MB. Split it, or move it to raw/.' };
  try {
    const markdown = readFile(book, entry.path);
    return markdown === undefined ? entry : { ...entry, lesson: readNote(entry.path, markdown) };
  } catch (error) {
    // A lock or a permission passes without a change to the file's time, so such a note is stored as out of date.
    const modified = /^E[A-Z]+$/.test(codeOf(error) ?? '') ? 0 : entry.modified;
    return { ...entry, modified, problem: redact(messageOf(error)) };
  }
}
