import { version } from '../../manifest.json';
import { readJson, readText, writeJson } from '../machine/files';
import { statePath } from '../machine/machine';
import type { Book } from '../vault/book';
import type { Properties } from '../vault/frontmatter';
import type { FileEntry } from '../vault/listing';
import type { SourceEntry } from './source';

/** What a file under `raw/` held when it had this size and time. */
export interface ScannedFile extends FileEntry {
  sources: SourceEntry[];
  holdsMemories?: boolean;
  holdsSecret?: boolean;
  missing?: Properties;
  /** A Claude Code transcript that has not been cut into slices yet. */
  uncut?: boolean;
  /** Why it, or a part of it, cannot be read. */
  problem?: string;
  /** A detail that had to be left out of a file that is otherwise read. */
  doubt?: string;
}

interface Cache {
  /** Another release may read the same file differently. */
  version: string;
  root: string;
  files: ScannedFile[];
}

const cacheFile = ({ machine }: Book): string => statePath(machine, 'raw.json');

export function readRawCache(book: Book): Map<string, ScannedFile> {
  const cache = readJson<Cache>(cacheFile(book));
  const files = cache?.version === version && cache.root === book.root && Array.isArray(cache.files) ? cache.files : [];
  return new Map(files.map((file) => [file.path, file]));
}

export const writeRawCache = (book: Book, files: ScannedFile[]): void =>
  writeJson(cacheFile(book), { version, root: book.root, files } satisfies Cache);

const takenFile = ({ machine }: Book): string => statePath(machine, 'raw-memories.json');

export const areMemoriesTaken = (book: Book, files: FileEntry[]): boolean =>
  readText(takenFile(book)) === JSON.stringify([book.root, files]);

export const markMemoriesTaken = (book: Book, files: FileEntry[]): void =>
  writeJson(takenFile(book), [book.root, files]);
