// What the command line and the MCP tools share. Each call first brings the index up to date.
import path from 'node:path';
import type { Lesson } from '../notes/lesson';
import { readNote } from '../notes/format/read-note';
import { summaryText } from '../notes/summary';
import { CasebookError } from '../text/errors';
import { absolute, readFile, type VaultFolder } from '../vault/folder';
import { findLessons, type Refresher } from './find-lessons';
import { damaged } from './index/blocks';
import type { IndexedLesson, NoteIndex } from './note-index';
import type { Place, SearchScope } from './place';
import { cautionsOf } from './session/injection';

const DEFAULT_LIMIT = 10;
const SUMMARY_LENGTH = 600;

export interface Lookup {
  place: Place;
  /** Also looks at the lessons of other projects and platforms. */
  everywhere?: boolean;
  /** Without one, the index is taken as it is. */
  refresher?: Refresher;
}

export type FoundLesson = Pick<IndexedLesson, 'id' | 'title' | 'kind' | 'project' | 'date'> & {
  /** Such as `unconfirmed`. */
  cautions: string[];
  summary: string;
  /** Absolute. */
  path: string;
};

export type FullLesson = Omit<FoundLesson, 'summary'> &
  Pick<Lesson, 'text' | 'platform' | 'avoid' | 'error' | 'quotes' | 'files' | 'sources'>;

const scopeOf = ({ place, everywhere }: Lookup): SearchScope => (everywhere ? 'everywhere' : place);

async function find(
  vaultFolder: VaultFolder,
  { refresher }: Lookup,
  choose: (index: NoteIndex) => IndexedLesson[],
): Promise<FoundLesson[]> {
  const lessons = await findLessons(vaultFolder, refresher, choose);
  if (!lessons) throw damaged();
  return lessons.map((lesson) => {
    const { title, id, kind, project, date } = lesson;
    const [cautions, summary] = [cautionsOf(lesson), summaryText(lesson.summary, title, SUMMARY_LENGTH)];
    return { title, path: absolute(vaultFolder, lesson.path), id, kind, project, date, cautions, summary };
  });
}

/** With `startHelper`, it waits for the embedding model. Without, it uses the model only if that is loaded. */
export async function searchLessons(
  vaultFolder: VaultFolder,
  query: string,
  { limit = DEFAULT_LIMIT, startHelper, ...lookup }: Lookup & { limit?: number; startHelper?: () => void },
): Promise<FoundLesson[]> {
  const { machine } = vaultFolder;
  const client = machine.config.embeddings ? await import('./embeddings/client') : undefined;
  // The similarities are by entry, so they must be of the index that is searched.
  if (client) await lookup.refresher?.flush();
  const similarities = await client?.querySimilarities(machine, query, startHelper);
  return find(vaultFolder, lookup, (index) => index.search(query, scopeOf(lookup), limit, similarities));
}

/** A relative `file` starts at the project's root. */
export const relatedToFile = (vaultFolder: VaultFolder, file: string, lookup: Lookup): Promise<FoundLesson[]> =>
  find(vaultFolder, lookup, (index) =>
    index.forFile(path.resolve(lookup.place.root, file), lookup.place, scopeOf(lookup)),
  );

/** One lesson by its id, title, file name or path. A lesson outside the scope is as good as absent. */
export async function getLesson(vaultFolder: VaultFolder, name: string, lookup: Lookup): Promise<FullLesson> {
  const wanted = path.isAbsolute(name) ? path.relative(vaultFolder.root, name).replaceAll('\\', '/') : name.trim();
  let isAtHome: (lesson: Lesson) => boolean;
  const matches = await find(vaultFolder, lookup, (index) => {
    isAtHome = (lesson) => index.isAtHome(lesson, lookup.place);
    return index.named(wanted, scopeOf(lookup));
  });
  if (matches.length > 1) {
    const paths = matches.map((match) => `\n  ${match.path}`).join('');
    throw new CasebookError('ambiguous', `Several lessons are called "${name}". Ask for one by its path:${paths}`);
  }
  const file = matches[0] && path.relative(vaultFolder.root, matches[0].path);
  const markdown = file && readFile(vaultFolder, file);
  if (!matches[0] || !file || markdown === undefined) {
    throw new CasebookError('not-found', `No active lesson called "${name}" applies here. Search for its title.`);
  }
  const lesson = readNote(file, markdown);
  const { title, id, kind, project, date, cautions } = matches[0];
  const local = (items: string[]): string[] => (isAtHome(lesson) ? items : []);
  return {
    title,
    path: matches[0].path,
    id,
    kind,
    project,
    date,
    cautions,
    platform: lesson.platform,
    avoid: lesson.avoid,
    text: lesson.text,
    error: lesson.error,
    quotes: local(lesson.quotes),
    files: local(lesson.files),
    sources: local(lesson.sources),
  };
}
