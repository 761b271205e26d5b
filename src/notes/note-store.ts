import { setImmediate as nextTask } from 'node:timers/promises';
import { readText, writeAtomically } from '../machine/files';
import { withLock } from '../machine/lock';
import { pacer } from '../machine/pace';
import { assertPresent } from '../vault/folder';
import { nameKey } from '../vault/file-name';
import { isMarkdown, isUnchanged, listNotes, stampOf, statFile, type FileEntry, type Listing } from '../vault/listing';
import type { WritableVaultFolder } from '../vault/writer';
import type { Withheld } from './copies';
import { recordDeletions } from './dismissed';
import type { Lesson } from './lesson';
import { appendToCache, loadCache, notesState, type CacheLine } from './note-cache';
import { readProjects, type Projects } from './projects';
import { readEntry, type ReadFile } from './read-entry';
import { Shelf } from './shelf';

const isInNotes = (path: string): boolean => /^notes(\/|$)/.test(path) && !path.includes('/.');

/** All that a lesson's links and status depend on. */
const placeOf = (lesson?: Lesson): string => JSON.stringify({ ...lesson, mark: 0, title: '', text: '', quotes: [] });

/** A listing of this many notes or more is trusted for this many times as long as it took. */
const TRUSTED = { notes: 1000, times: 20 };

/** A vault's notes and projects. A file is read only when it has changed, and an unchanged lesson is the same object. */
export class NoteStore {
  projects: Projects;
  /** Set by `tend` once every link and status is right, and cleared by any change of a note beyond its wording. */
  settledWith?: string;
  private readonly paths = new Map<string, string>();
  private shelf?: Shelf;
  /** Names the last change that any process on this machine made under the lock, as far as this note store knows. */
  private revision?: string;
  private folders = new Map<string, number>();
  private trustedUntil = 0;

  constructor(
    readonly vaultFolder: WritableVaultFolder,
    private readonly files: Map<string, ReadFile>,
    private readonly list: () => Promise<Listing> = () => listNotes(vaultFolder),
  ) {
    this.projects = readProjects(vaultFolder);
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

  /** It has looked at every note so lately that looking again would be most of the work of a change. */
  get isRecent(): boolean {
    return this.files.size >= TRUSTED.notes && performance.now() < this.trustedUntil;
  }

  get listing(): Listing & { files: ReadFile[] } {
    return { files: [...this.files.values()], folders: [...this.folders] };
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

  /** What `readEntry` gives, without parsing a note that this note store has read as it is. */
  readonly parsed = (entry: FileEntry): ReadFile => {
    const known = this.files.get(entry.path);
    return known && isUnchanged(known, entry) ? known : readEntry(this.vaultFolder, entry);
  };

  /** Looks at the given paths again, or at every note. A note that has gone is recorded as deleted. */
  async refresh(paths?: string[]): Promise<void> {
    assertPresent(this.vaultFolder);
    const named = paths?.filter(isInNotes);
    // Any other path than a note's may be a folder that was moved with everything in it.
    if (named?.every(isMarkdown)) {
      await this.take(
        named.flatMap((path) => statFile(this.vaultFolder, path) ?? []),
        named,
      );
    } else {
      const [revision, known] = [this.currentRevision(), [...this.files.keys()]];
      const started = performance.now();
      const { files, folders } = await this.list();
      const took = performance.now() - started;
      await this.take(files, known);
      [this.revision, this.folders] = [revision, new Map(folders)];
      this.trustedUntil = performance.now() + took * TRUSTED.times;
    }
    this.reloadProjects();
  }

  reloadProjects(): void {
    this.projects = readProjects(this.vaultFolder);
  }

  /** Changes a note's text and reads it back. Call it inside `exclusively`. */
  async write(path: string, change: (text: string | undefined) => string | undefined): Promise<Lesson | undefined> {
    const folder = path.slice(0, path.lastIndexOf('/'));
    const folderTime = (): number => stampOf(this.vaultFolder, folder)[1];
    const wasAsListed = this.folders.get(folder) === folderTime();
    await this.vaultFolder.writer.update(path, change);
    if (wasAsListed) this.folders.set(folder, folderTime());
    const entry = statFile(this.vaultFolder, path);
    if (entry) await appendToCache(this.vaultFolder, [this.read(entry)]);
    return entry && this.at(path);
  }

  /**
   * Runs `work` as the only writer of notes on this machine, on a note store that knows what the other processes wrote.
   * `paths` is as for `refresh`. It is not re-entrant.
   */
  exclusively<T>(paths: string[] | undefined, work: () => Promise<T>): Promise<T> {
    return withLock(this.vaultFolder.machine, 'notes', async () => {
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
    return readText(notesState(this.vaultFolder, 'revision')) ?? '';
  }

  private newRevision(): void {
    this.revision = Math.random().toString(36);
    writeAtomically(notesState(this.vaultFolder, 'revision'), this.revision);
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
    if (this.settledWith && (!this.shelf || placeOf(before) !== placeOf(file.lesson))) this.settledWith = undefined;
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
      this.shelf = this.settledWith = undefined;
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
  await noteStore.refresh();
  return noteStore;
}
