import { version } from '../../manifest.json';
import { parseJson, readText, writeAtomically } from '../machine/files';
import type { VaultFolder } from '../vault/folder';
import type { Lesson } from './lesson';
import { notesState } from './note-cache';

/** `state` is whatever tells the caller that the file is untouched, and `marks` sums up its lessons. */
type Made = [state: string, marks: number];

/** Another release may write the same lessons differently. */
interface Stored {
  version: string;
  pages: Record<string, Made>;
}

const marksOf = (lessons: Lesson[]): number => lessons.reduce((sum, { mark }) => sum + mark, 0);

/** What each digest and hub was last made from, so that one changed note costs only the pages that it is on. */
export class Pages {
  private readonly file: string;
  private readonly stored: string | undefined;
  private readonly before: Stored['pages'];
  private readonly now: Stored['pages'] = {};

  constructor(vaultFolder: VaultFolder, { afresh = false } = {}) {
    this.file = notesState(vaultFolder, 'pages.json');
    this.stored = readText(this.file);
    const stored = parseJson<Partial<Stored> | null>(this.stored);
    this.before = (!afresh && stored?.version === version && stored.pages) || {};
  }

  isUntouched(path: string, state: string): boolean {
    return this.before[path]?.[0] === state;
  }

  /** Calls `write`, which returns the page's new state, unless the page is untouched and holds these very lessons. */
  async keep(path: string, state: string, lessons: Lesson[], write: () => Promise<string>): Promise<void> {
    const marks = marksOf(lessons);
    const isCurrent = this.isUntouched(path, state) && this.before[path]?.[1] === marks;
    this.now[path] = [isCurrent ? state : await write(), marks];
  }

  /** Unless only `some` pages were asked about, the others are no longer there. */
  save({ some }: { some: boolean }): void {
    const text = JSON.stringify({ version, pages: { ...(some && this.before), ...this.now } } satisfies Stored);
    if (text !== this.stored) writeAtomically(this.file, text);
  }
}
