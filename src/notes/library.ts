import { setImmediate as nextTask } from 'node:timers/promises';
import { readText, writeAtomically } from '../machine/files';
import { withLock } from '../machine/lock';
import { pacer } from '../machine/pace';
import { assertPresent, FOLDER } from '../vault/book';
import { nameKey } from '../vault/file-name';
import { isMarkdown, isUnchanged, listFiles, statFile, type FileEntry } from '../vault/listing';
import type { WritableBook } from '../vault/writer';
import { originalOf, setCopiesAside, type Withheld } from './copies';
import { recordDeletions } from './history';
import type { Lesson } from './lesson';
import { appendToCache, loadCache, notesState, type CacheLine } from './note-cache';
import { readProjects, type Projects } from './projects';
import { readEntry, type ReadFile } from './read-entry';

const isInNotes = (path: string): boolean => /^notes(\/|$)/.test(path) && !path.includes('/.');

interface Shelf {
  lessons: Lesson[];
  byId: Map<string, Lesson>;
  copies: Withheld[];
}

/** A vault's notes and projects. A file is read only when it has changed, and an unchanged lesson is the same object. */
export class Library {
  projects: Projects;
  private readonly paths = new Map<string, string>();
  private shelf?: Shelf;
  /** Names the last change that any process on this machine made under the lock, as far as this library knows. */
  private revision?: string;

  constructor(
    readonly book: WritableBook,
    private readonly files: Map<string, ReadFile>,
  ) {
    this.projects = readProjects(book);
    for (const path of files.keys()) this.paths.set(nameKey(path), path);
  }

  /** Of every status. */
  get lessons(): Lesson[] {
    return this.shelved().lessons;
  }

  /** The files that yield no lesson, each with what to do about it. */
  get withheld(): Withheld[] {
    const unread = [...this.files.values(), ...this.projects.all];
    return [
      ...unread.flatMap(({ path, problem }) => (problem ? { path, reason: problem } : [])),
      ...this.shelved().copies,
    ];
  }

  byId(id: string): Lesson | undefined {
    return this.shelved().byId.get(id);
  }

  /** Whether a file of that path is under `notes/`, in any letter case. */
  has(path: string): boolean {
    return this.paths.has(nameKey(path));
  }

  at(path: string): Lesson | undefined {
    return (this.files.get(path) ?? this.files.get(this.paths.get(nameKey(path)) ?? ''))?.lesson;
  }

  /** What `readEntry` gives, without parsing a note that this library has read as it is. */
  readonly parsed = (entry: FileEntry): ReadFile => {
    const known = this.files.get(entry.path);
    return known && isUnchanged(known, entry) ? known : readEntry(this.book, entry);
  };

  /** Of several lessons with one title, an active one comes first. */
  find(idTitleOrPath: string): Lesson | undefined {
    const path = idTitleOrPath.replaceAll('\\', '/').replace(new RegExp(`^(?:.*/)?${FOLDER}/(?=notes/)`), '');
    const exact = this.byId(idTitleOrPath) ?? this.at(path) ?? this.at(`${path}.md`);
    if (exact) return exact;
    const wanted = nameKey(idTitleOrPath.trim());
    const titled = this.lessons.filter(({ title }) => nameKey(title) === wanted);
    return titled.find(({ status }) => status === 'active') ?? titled[0] ?? this.at(`notes/${path}.md`);
  }

  /** Looks at the given paths again, or at every note. A note that has gone is recorded as deleted. */
  async refresh(paths?: string[]): Promise<void> {
    assertPresent(this.book);
    const named = paths?.filter(isInNotes);
    // Any other path than a note's may be a folder that was moved with everything in it.
    if (named?.every(isMarkdown)) {
      await this.take(
        named.flatMap((path) => statFile(this.book, path) ?? []),
        named,
      );
    } else {
      const [revision, known] = [this.currentRevision(), [...this.files.keys()]];
      await this.take(
        (await listFiles(this.book, 'notes')).filter(({ path }) => isMarkdown(path)),
        known,
      );
      this.revision = revision;
    }
    this.reloadProjects();
  }

  reloadProjects(): void {
    this.projects = readProjects(this.book);
  }

  /** Changes a note's text and reads it back. Call it inside `exclusively`. */
  async write(path: string, change: (text: string | undefined) => string | undefined): Promise<Lesson | undefined> {
    await this.book.writer.update(path, change);
    const entry = statFile(this.book, path);
    if (entry) await appendToCache(this.book, [this.read(entry)]);
    return entry && this.at(path);
  }

  /**
   * Runs `work` as the only writer of notes on this machine, on a library that knows what the other processes wrote.
   * `paths` is as for `refresh`. It is not re-entrant.
   */
  exclusively<T>(paths: string[] | undefined, work: () => Promise<T>): Promise<T> {
    return withLock(this.book.machine, 'notes', async () => {
      await this.refresh(this.revision === this.currentRevision() ? paths : undefined);
      // Also before the work, so that the others look again if this process is killed half-way.
      this.newRevision();
      try {
        return await work();
      } finally {
        this.newRevision();
      }
    });
  }

  private currentRevision(): string {
    return readText(notesState(this.book, 'revision')) ?? '';
  }

  private newRevision(): void {
    this.revision = Math.random().toString(36);
    writeAtomically(notesState(this.book, 'revision'), this.revision);
  }

  private shelved(): Shelf {
    if (this.shelf) return this.shelf;
    const notes = [...this.files.values()].map(({ lesson }) => lesson).filter((lesson) => lesson !== undefined);
    const { byId, copies } = setCopiesAside(notes, (path) => this.has(path));
    return (this.shelf = { lessons: [...byId.values()], byId, copies });
  }

  private read(entry: FileEntry): ReadFile {
    const file = readEntry(this.book, entry);
    this.files.set(entry.path, file);
    this.paths.set(nameKey(entry.path), entry.path);
    this.shelf = undefined;
    return file;
  }

  /** Reads those of the `present` files that have changed, and lets go of the `expected` ones that are not there. */
  private async take(present: FileEntry[], expected: string[]): Promise<void> {
    const pace = pacer();
    const lines: CacheLine[] = [];
    const missing = new Set(expected);
    for (const entry of present) {
      missing.delete(entry.path);
      if (!isUnchanged(this.files.get(entry.path), entry)) lines.push(this.read(entry));
      await pace();
    }
    const gone = [...missing].flatMap((path) => this.files.get(path) ?? []);
    for (const { path } of gone) {
      this.files.delete(path);
      if (this.paths.get(nameKey(path)) === path) this.paths.delete(nameKey(path));
      this.shelf = undefined;
      lines.push({ path, gone: true });
    }
    await recordDeletions(this.book, this.notElsewhere(gone.flatMap(({ lesson }) => lesson ?? [])));
    await appendToCache(this.book, lines);
  }

  /** A note that was moved is known again by its id, or by its text if it has none. A conflict copy is no loss. */
  private notElsewhere(gone: Lesson[]): Lesson[] {
    const unknown = gone.filter(({ id, path }) => !this.byId(id) && !this.has(originalOf(path) ?? ''));
    const texts = new Set(unknown.map(({ text }) => text));
    if (texts.size > 0)
      for (const { id, path, text } of this.lessons) if (id === path.normalize('NFC')) texts.delete(text);
    return unknown.filter(({ text, filing }) => filing.managed || texts.has(text));
  }
}

/** With `reread`, the cache serves only to tell which notes have gone. */
export async function openLibrary(book: WritableBook, { reread = false } = {}): Promise<Library> {
  const files = await loadCache(book);
  if (reread) for (const file of files.values()) file.modified = 0;
  // Loading, reading the projects and listing the notes are a task each.
  await nextTask();
  const library = new Library(book, files);
  await nextTask();
  await library.refresh();
  return library;
}
