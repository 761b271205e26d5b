import { setImmediate as nextTask } from 'node:timers/promises';
import { withLock } from '../machine/lock';
import { pacer } from '../machine/pace';
import { assertPresent } from '../vault/folder';
import { nameKey } from '../vault/file-name';
import { isUnchanged, listNotes, statFile, type FileEntry, type Listing } from '../vault/listing';
import { EVICTED } from '../vault/placeholders';
import type { WritableVaultFolder } from '../vault/writer';
import { judgeAbsent, type AbsentNote } from './absent';
import type { Withheld } from './conflict-copies';
import { isRecallable, type Lesson } from './lesson';
import { LessonsById } from './lessons-by-id';
import { appendToCache, loadCache, type CacheLine } from './note-cache';
import { isKey, readProjects, type Projects } from './projects';
import { readEntry, type ReadFile } from './read-entry';

/** What a caller knows about notes that are no longer there. */
export interface Losses {
  /** The paths of notes that were deleted on purpose. */
  deleted?: string[];
  /** Notes that this note store never saw. */
  gone?: Lesson[];
}

/**
 * A vault's notes and projects. A file is read only when it has changed, and an unchanged lesson is the same object.
 * It alone decides which files are withheld: the digests, the index, status and the sidebar take their lessons from it.
 */
export class NoteStore {
  projects: Projects;
  private readonly paths = new Map<string, string>();
  private lessonsById?: LessonsById;
  private absent = new Map<string, AbsentNote>();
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
    return this.unique().lessons;
  }

  /** The lessons that can reach Claude. */
  get served(): Lesson[] {
    return this.lessons.filter((lesson) => isRecallable(lesson) && !this.hasUnknownProject(lesson));
  }

  /** The files that reach Claude nowhere, each with what to do about it. */
  get withheld(): Withheld[] {
    const hubs = this.projects.all.map((hub) => ({ ...hub, code: hub.isEmpty ? 'empty-hub' : 'bad-properties' }));
    const unread: (Omit<Withheld, 'reason'> & { problem?: string })[] = [...this.files.values(), ...hubs];
    return [
      ...unread.flatMap(({ path, problem, code, values }) => (problem ? { path, reason: problem, code, values } : [])),
      ...this.unique().copies,
      ...[...this.absent.values()].flatMap(({ lesson: { path }, isEvicted }) =>
        isEvicted ? { path, reason: EVICTED, code: 'evicted' } : [],
      ),
      ...this.lessons
        .filter((lesson) => isRecallable(lesson) && this.hasUnknownProject(lesson))
        .map(({ path, project = '' }) => ({
          path,
          code: 'unlinked-project',
          values: { project },
          reason: `No folder belongs to its project, "${project}". Fix the name, or run \`casebook project link\`.`,
        })),
    ];
  }

  /** The paths of the notes that disappeared together, and wait for the user to say whether they were deleted. */
  get missing(): string[] {
    return [...this.absent.values()].flatMap(({ lesson, isEvicted }) => (isEvicted ? [] : lesson.path));
  }

  get listing(): Listing & { files: ReadFile[] } {
    return { files: [...this.files.values()], folders: this.folders };
  }

  byId(id: string): Lesson | undefined {
    return this.unique().get(id);
  }

  /** Whether a file of that path is under `notes/`, in any letter case. */
  isPresent(path: string): boolean {
    return this.fileAt(path) !== undefined;
  }

  /** Also true of an absent note that may come back: links to it stay, and no other note takes its name. */
  has(path: string): boolean {
    return this.isPresent(path) || this.absent.has(nameKey(path));
  }

  at(path: string): Lesson | undefined {
    const lesson = this.fileAt(path)?.lesson;
    return lesson && this.unique().identified(lesson);
  }

  /** Compares every note's size and time, and reads those that differ. See `judgeAbsent` for those that have gone. */
  async reload(losses: Losses = {}): Promise<void> {
    const pace = pacer();
    await pace();
    assertPresent(this.vaultFolder);
    const known = [...this.files.keys()];
    const { files, folders } = await listNotes(this.vaultFolder);
    await this.take(files, known, losses);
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

  private hasUnknownProject({ project }: Lesson): boolean {
    return Boolean(project && !isKey(project) && !this.projects.find(project)?.keys.length);
  }

  private fileAt(path: string): ReadFile | undefined {
    return this.files.get(path) ?? this.files.get(this.paths.get(nameKey(path)) ?? '');
  }

  private unique(): LessonsById {
    if (this.lessonsById) return this.lessonsById;
    const notes = [...this.files.values()].map(({ lesson }) => lesson).filter((lesson) => lesson !== undefined);
    return (this.lessonsById = new LessonsById(notes, {
      exists: (path) => this.has(path),
      lessonAt: (path) => this.fileAt(path)?.lesson,
    }));
  }

  private read(entry: FileEntry): ReadFile {
    const file = readEntry(this.vaultFolder, entry, this.files.get(entry.path));
    const before = this.files.get(entry.path)?.lesson;
    if (!this.lessonsById?.put(before, file.lesson)) this.lessonsById = undefined;
    this.files.set(entry.path, file);
    this.paths.set(nameKey(entry.path), entry.path);
    return file;
  }

  /** Reads those of the `present` files that have changed, and lets go of the `expected` ones that are not there. */
  private async take(present: FileEntry[], expected: string[], losses: Losses): Promise<void> {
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
      this.lessonsById = undefined;
      lines.push({ path, gone: true });
    }
    const deleted = new Set(losses.deleted?.map(nameKey));
    const lost = [...gone.flatMap(({ lesson }) => lesson ?? []), ...(losses.gone ?? [])];
    const absent = await judgeAbsent(this, lost, (path) => deleted.has(nameKey(path)));
    if (absent.length !== this.absent.size) this.lessonsById = undefined;
    this.absent = new Map(absent.map((note) => [nameKey(note.lesson.path), note]));
    await appendToCache(this.vaultFolder, lines);
  }
}

/**
 * The notes as they were last read, for a caller that goes straight into `exclusively`. With `reread`, the cache serves
 * only to tell which notes have gone.
 */
export async function loadNoteStore(vaultFolder: WritableVaultFolder, { reread = false } = {}): Promise<NoteStore> {
  const files = await loadCache(vaultFolder);
  if (reread) for (const file of files.values()) file.modified = 0;
  // Loading, reading the projects and listing the notes are a task each.
  await nextTask();
  const noteStore = new NoteStore(vaultFolder, files);
  await nextTask();
  return noteStore;
}

export async function openNoteStore(vaultFolder: WritableVaultFolder): Promise<NoteStore> {
  const noteStore = await loadNoteStore(vaultFolder);
  await noteStore.reload();
  return noteStore;
}
