import { setImmediate as nextTask } from 'node:timers/promises';
import { publish } from '../../distill/publish';
import type { NoteStore } from '../../notes/note-store';
import { tend } from '../../notes/tend';
import { openIndex } from '../../recall/note-index';
import { updateIndex } from '../../recall/update-index';
import type { VaultFolder } from '../../vault/folder';
import { t } from '../strings';
import type { Connection } from './connection';
import type { JobControl, Jobs } from './jobs';
import { oneAtATime } from './one-at-a-time';
import type { Overview } from './overview';
import type { Typing } from './typing';

/** Obsidian's events are only hints, so now and then every note is compared with the disk. */
const FULL_ROUND_MS = 60 * 60_000;

/** Fewer notes are indexed before a progress bar could be read. */
const LONG_INDEXING = 500;

function isIndexBehind(vaultFolder: VaultFolder): boolean {
  const index = openIndex(vaultFolder);
  try {
    return index?.isStale() ?? true;
  } finally {
    index?.close();
  }
}

/** Obsidian composes the letters of a name, which macOS may have stored decomposed. */
function spelledOnDisk(noteStore: NoteStore, file: string): string {
  const known = noteStore.at(file)?.path;
  return known?.normalize('NFC') === file ? known : file;
}

/** Keeps the note store, the digests, the links and the index in step with the notes. */
export class Upkeep {
  private readonly changed = new Set<string>();
  private lastFullRound = -Infinity;

  constructor(
    private readonly connection: Connection,
    private readonly jobs: Jobs,
    private readonly typing: Typing,
    private readonly overview: Overview,
  ) {}

  note(file: string): void {
    this.changed.add(file);
  }

  /** Takes in the files that were noted. */
  readonly flush = oneAtATime(async () => {
    const noteStore = await this.connection.noteStore();
    const isFull = performance.now() - this.lastFullRound > FULL_ROUND_MS;
    const changed = [...this.changed].map((file) => spelledOnDisk(noteStore, file));
    this.changed.clear();
    // If this round fails, the next one must look at everything.
    const started = isFull ? performance.now() : this.lastFullRound;
    this.lastFullRound = -Infinity;
    const leave = this.typing.files;
    const work = async (control: JobControl): Promise<void> => {
      if (isFull) return noteStore.refresh(changed).then(() => publish(noteStore, { ...control, leave }));
      await tend(noteStore, { changed, leave });
      await nextTask();
      await updateIndex(noteStore.vaultFolder, { ...control, changed, read: noteStore.parsed });
    };
    await this.jobs.run(t.jobs.index, work, { shownFrom: LONG_INDEXING });
    this.lastFullRound = started;
  });

  /** Does nothing unless the notes have changed behind Obsidian's back, or a full round is due. */
  async check(): Promise<void> {
    if (isIndexBehind(this.connection.vaultFolder())) this.lastFullRound = -Infinity;
    if (performance.now() - this.lastFullRound > FULL_ROUND_MS) await this.flush();
  }

  /** Runs a change of notes or projects. Its result comes at once, and the digests and the index follow. */
  async change<T>(work: (noteStore: NoteStore) => Promise<T>): Promise<T> {
    const result = await work(await this.connection.noteStore());
    void this.overview.after('upkeep', this.flush);
    return result;
  }
}
