import { contentHash } from '../text/hash';
import { baseName } from '../vault/links';
import { byClaimOfName, firstVersionOf, originalOf, possibleOriginals, type Withheld } from './conflict-copies';
import type { Lesson } from './lesson';

/** Two texts that share this much of their words are versions of one lesson. */
const SHARED_WORDS = 0.5;

const wordsOf = ({ text }: Lesson): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

function saysMuchTheSame(a: Lesson, b: Lesson): boolean {
  const [one, other] = [wordsOf(a), wordsOf(b)];
  return 2 * [...one].filter((word) => other.has(word)).length >= SHARED_WORDS * (one.size + other.size);
}

const isNamedByFile = ({ title, path }: Lesson): boolean => title === baseName(path).normalize('NFC');
const isKnownByPath = ({ id, path }: Lesson): boolean => id === path.normalize('NFC');

/** Whether `note` is another version of `original`, and not a lesson that the user made out of a duplicate. */
function isCopy(note: Lesson, original: Lesson): boolean {
  if (note.project !== undefined && note.project !== original.project) return false;
  const isNamedAsCopy = possibleOriginals(note.path).includes(original.path);
  if (note.title === original.title) return isNamedAsCopy || saysMuchTheSame(note, original);
  // The titles differ only because the file names do. Under a name that the user chose, any change makes a new lesson.
  if (!isNamedByFile(note) || !isNamedByFile(original) || note.text === '') return false;
  return isNamedAsCopy ? saysMuchTheSame(note, original) : note.text === original.text;
}

/** Of two notes with one id, the one that is still as Casebook wrote it keeps the id, unless the other is its copy. */
function originalFirst(a: Lesson, b: Lesson): [Lesson, Lesson] {
  const [shorter, longer] = byClaimOfName(a, b) < 0 ? [a, b] : [b, a];
  return !isCopy(longer, shorter) && shorter.edited && !longer.edited ? [longer, shorter] : [shorter, longer];
}

/**
 * Each lesson once, however many files hold it. Nothing is written, because a rename that sync delivers in two steps
 * looks like a copy for a moment. A copy takes over as soon as its original is gone.
 */
export class LessonsById {
  readonly copies: Withheld[] = [];
  private readonly byId = new Map<string, Lesson>();
  private readonly copiesById = new Map<string, Lesson>();
  /** By path. Each has an id of its own, so that a command given for one of them never changes its original. */
  private readonly duplicates = new Map<string, Lesson>();
  /** The ids and paths of the notes that have a duplicate. */
  private readonly duplicated = new Set<string>();
  private list?: Lesson[];

  constructor(
    notes: Lesson[],
    private readonly files: { exists: (path: string) => boolean; lessonAt: (path: string) => Lesson | undefined },
  ) {
    const sameId: Lesson[] = [];
    for (const note of notes) {
      const original = this.originalByName(note);
      const other = this.byId.get(note.id);
      if (original) this.withhold(note, original);
      else if (!other) this.byId.set(note.id, note);
      else {
        const [first, second] = originalFirst(other, note);
        this.byId.set(note.id, first);
        sameId.push(second);
      }
    }
    for (const note of sameId) {
      const original = this.byId.get(note.id) ?? note;
      if (isCopy(note, original)) this.withhold(note, original.path);
      else this.byId.set(note.path, this.setApart(note, note.path));
    }
  }

  /** Without the copies. The same array until a lesson changes. */
  get lessons(): Lesson[] {
    return (this.list ??= [...this.byId.values()]);
  }

  get(id: string): Lesson | undefined {
    return this.byId.get(id) ?? this.copiesById.get(id);
  }

  /** The note with the id that it has here. */
  identified(note: Lesson): Lesson {
    return this.duplicates.get(note.path) ?? note;
  }

  /** Takes in a new or edited note. False when that may affect others, so that all must be judged again. */
  put(before: Lesson | undefined, after: Lesson | undefined): boolean {
    if (!after || this.byId.get(after.id) !== before) return false;
    if (this.duplicated.has(after.id) || this.duplicated.has(after.path)) return false;
    if (isKnownByPath(after) || this.originalByName(after)) return false;
    this.byId.set(after.id, after);
    this.list = undefined;
    return true;
  }

  /** A note written by hand has no id, so its copies are found by their names. */
  private originalByName(note: Lesson): string | undefined {
    const named = [originalOf(note.path), firstVersionOf(note.path)].find((path) => path && this.files.exists(path));
    if (named) return named;
    if (!isKnownByPath(note)) return undefined;
    return possibleOriginals(note.path).find((path) => {
      const original = this.files.lessonAt(path);
      return original && isCopy(note, original);
    });
  }

  private setApart(note: Lesson, id: string): Lesson {
    const duplicate = { ...note, id, replaces: [] };
    this.duplicates.set(note.path, duplicate);
    this.duplicated.add(note.id);
    return duplicate;
  }

  private withhold(note: Lesson, original: string): void {
    // Not its path, which spells a title that the records must not keep.
    const id = contentHash(note.path);
    this.copiesById.set(id, this.setApart(note, id));
    this.duplicated.add(original);
    this.copies.push({
      path: note.path,
      code: 'copy',
      values: { original },
      reason: `It is a copy of ${original}, which is used instead. Move over what you want to keep and delete the copy, or give it a title and a file name of its own.`,
    });
  }
}
