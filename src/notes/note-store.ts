import { setImmediate as nextTask } from 'node:timers/promises';
import { withLock } from '../machine/lock';
import { pacer } from '../machine/pace';
import { assertPresent } from '../vault/folder';
import { nameKey } from '../vault/file-name';
import { isUnchanged, listNotes, statFile, type FileEntry, type Listing } from '../vault/listing';
import type { WritableVaultFolder } from '../vault/writer';
import type { Withheld } from './copies';
import { recordDeletions } from './dismissed';
import { isRecallable, type Lesson } from './lesson';
import { appendToCache, loadCache, type CacheLine } from './note-cache';
import { readProjects, type Projects } from './projects';
import { readEntry, type ReadFile } from './read-entry';
import { Shelf } from './shelf';

/**
 * A vault's notes and projects. A file is read only when it has changed, and an unchanged lesson is the same object.
 * It alone decides which files are withheld: the digests, the index, status and the sidebar take their lessons from it.
 */
export class NoteStore {
  projects: Projects;
  private readonly paths = new Map<string, string>();
  private shelf?: Shelf;
  private folders: Listing['folders'] = [];

  constructor(
    readonly vaultFolder: WritableVaultFolder,
    private readonly files: Map<string, ReadFile>,
  ) {
    this.projects = readProjects(vaultFolder);
    for (const path of files.keys()) this.paths.set(nameKey(path), path);
  }

  /** Of every status. */
  get lessons(): Lesson[] {
    return this.shelved().lessons;
  }

  /** The lessons that can reach Claude. */
  get served(): Lesson[] {
    return this.lessons.filter(isRecallable);
  }

  /** The files that yield no lesson, each with what to do about it. */
  get withheld(): Withheld[] {
    const unread = [...this.files.values(), ...this.projects.all];
    return [
      ...unread.flatMap(({ path, problem }) => (problem ? { path, reason: problem } : [])),
      ...this.shelved().copies,
    ];
  }

  get listing(): Listing & { files: ReadFile[] } {
    return { files: [...this.files.values()], folders: this.folders };
  }

  byId(id: string): Lesson | undefined {
    return this.shelved().byId.get(id);
  }

  /** Whether a file of that path is under `notes/`, in any letter case. */
  has(path: string): boolean {
    return this.files.has(path) || this.paths.has(nameKey(path));
  }

  at(path: string): Lesson | undefined {
    return (this.files.get(path) ?? this.files.get(this.paths.get(nameKey(path)) ?? ''))?.lesson;
  }

  /** Compares every note's size and time, and reads those that differ. A note that has gone is recorded as deleted. */
  async reload(): Promise<void> {
    assertPresent(this.vaultFolder);
    const known = [...this.files.keys()];
    const { files, folders } = await listNotes(this.vaultFolder);
    await this.take(files, known);
    this.folders = folders;
    this.reloadProjects();
  }

  reloadProjects(): void {
    this.projects = readProjects(this.vaultFolder);
  }

  /** Changes a note's text and reads it back. Call it inside `exclusively`. */
  async write(path: string, change: (text: string | undefined) => string | undefined): Promise<Lesson | undefined> {
    await this.vaultFolder.writer.update(path, change);
    const entry = statFile(this.vaultFolder, path);
    if (entry) await appendToCache(this.vaultFolder, [this.read(entry)]);
    return entry && this.at(path);
  }

  /** Runs `work` as the only writer of notes on this machine, on the notes as they are now. It is not re-entrant. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return withLock(this.vaultFolder.machine, 'notes', () => this.reload().then(work));
  }

  private shelved(): Shelf {
    if (this.shelf) return this.shelf;
    const notes = [...this.files.values()].map(({ lesson }) => lesson).filter((lesson) => lesson !== undefined);
    return (this.shelf = new Shelf(notes, (path) => this.has(path)));
  }

  private read(entry: FileEntry): ReadFile {
    const file = readEntry(this.vaultFolder, entry);
    const before = this.files.get(entry.path)?.lesson;
    if (!this.shelf?.put(before, file.lesson)) this.shelf = undefined;
    this.files.set(entry.path, file);
    this.paths.set(nameKey(entry.path), entry.path);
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
      const pause = pace();
      if (pause) await pause;
    }
    const gone = [...missing].flatMap((path) => this.files.get(path) ?? []);
    for (const { path } of gone) {
      this.files.delete(path);
      if (this.paths.get(nameKey(path)) === path) this.paths.delete(nameKey(path));
      this.shelf = undefined;
      lines.push({ path, gone: true });
    }
    await recordDeletions(
      this,
      gone.flatMap(({ lesson }) => lesson ?? []),
    );
    await appendToCache(this.vaultFolder, lines);
  }
}

/** With `reread`, the cache serves only to tell which notes have gone. */
export async function openNoteStore(vaultFolder: WritableVaultFolder, { reread = false } = {}): Promise<NoteStore> {
  const files = await loadCache(vaultFolder);
  if (reread) for (const file of files.values()) file.modified = 0;
  // Loading, reading the projects and listing the notes are a task each.
  await nextTask();
  const noteStore = new NoteStore(vaultFolder, files);
  await nextTask();
  await noteStore.reload();
  return noteStore;
}
