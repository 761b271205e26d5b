import { codeOf, isSystemFault, messageOf, valuesOf, type Values } from '../text/errors';
import { redact } from '../text/redact';
import { readFile, type VaultFolder } from '../vault/folder';
import { linkTo } from '../vault/links';
import type { FileEntry } from '../vault/listing';
import type { Lesson } from './lesson';
import { isUnwritten } from './format/parse-scoped';
import { isAllPrivate } from './format/private-text';
import { readNote } from './format/read-note';
import { readProjects } from './projects';

export const MAX_NOTE_BYTES = 2_000_000;

/** A file under `notes/` as it was last read: its lesson, or why it has none. */
export interface ReadFile extends FileEntry {
  lesson?: Lesson;
  problem?: string;
  code?: string;
  values?: Values;
}

const NEW_NOTE_NAME = /^(?:Untitled|무제(?: 파일)?)(?: \d+)?$/;

/** What Obsidian's "New note" makes, before anything is typed. */
const isUntouched = ({ title, text, avoid, filing }: Lesson): boolean =>
  text === '' && avoid.length === 0 && !filing.managed && NEW_NOTE_NAME.test(title);

/** A link in a project's hub shows that a note has text, even if this machine has never seen it. */
function isListedInHub(vaultFolder: VaultFolder, path: string): boolean {
  const link = linkTo(path).replace(/\|.*/, '|').normalize('NFC');
  return readProjects(vaultFolder).all.some((hub) => readFile(vaultFolder, hub.path)?.includes(link));
}

/**
 * A note may be nothing but a name. One that sync has emptied, or only begun to deliver, looks the same. It names no
 * project, and must not pass for a global lesson.
 */
function hasLostText(vaultFolder: VaultFolder, path: string, markdown: string, before?: ReadFile): boolean {
  if (!isUnwritten(markdown)) return false;
  if (markdown.trim() !== '') return true;
  const { lesson, problem } = before ?? {};
  const hadText = problem ?? (lesson && (lesson.text || lesson.project || lesson.status !== 'active'));
  return Boolean(hadText) || isListedInHub(vaultFolder, path);
}

/** Never throws, so that one bad file leaves the others working. */
export function readEntry(vaultFolder: VaultFolder, entry: FileEntry, before?: ReadFile): ReadFile {
  if (entry.size > MAX_NOTE_BYTES)
    return { ...entry, code: 'note-too-large', problem: 'It is larger than 2 MB. Split it, or move it to raw/.' };
  try {
    const markdown = readFile(vaultFolder, entry.path);
    if (markdown === undefined) return entry;
    const lesson = readNote(entry.path, markdown);
    // With all of its text private, the file name alone would tell what the note is about.
    if (isUntouched(lesson) || (lesson.text === '' && isAllPrivate(markdown))) return entry;
    return hasLostText(vaultFolder, entry.path, markdown, before)
      ? { ...entry, code: 'text-missing', problem: 'Its text is missing. Let sync finish, or write the lesson.' }
      : { ...entry, lesson };
  } catch (error) {
    // Stored as out of date, so that it is read again.
    const modified = isSystemFault(codeOf(error)) ? 0 : entry.modified;
    return { ...entry, modified, code: codeOf(error), values: valuesOf(error), problem: redact(messageOf(error)) };
  }
}
