// What the command line and the MCP tools share. Each call first brings the index up to date.
import path from 'node:path';
import type { Lesson } from '../notes/lesson';
import { readNote } from '../notes/format/read-note';
import { CasebookError, codeOf } from '../text/errors';
import { absolute, readFile, type VaultFolder } from '../vault/folder';
import { damaged } from './index/blocks';
import { openIndex, type IndexedLesson, type NoteIndex } from './note-index';
import type { Place, Scope } from './place';

const DEFAULT_LIMIT = 10;

export interface Lookup {
  place: Place;
  /** Also looks at the lessons of other projects and platforms. */
  everywhere?: boolean;
  /** Replaces the comparison of every note with the index, for a host that watches them. */
  refresh?: () => Promise<unknown>;
}

export type FoundLesson = Pick<IndexedLesson, 'id' | 'title' | 'kind' | 'project' | 'date' | 'summary'> & {
  /** Absolute. */
  path: string;
};

export type FullLesson = Omit<FoundLesson, 'summary'> &
  Pick<Lesson, 'text' | 'platform' | 'avoid' | 'error' | 'quotes' | 'files' | 'sources'>;

const scopeOf = ({ place, everywhere }: Lookup): Scope => (everywhere ? 'everywhere' : place);

async function consult<T>(
  vaultFolder: VaultFolder,
  { refresh }: Lookup,
  ask: (index: NoteIndex) => T | Promise<T>,
): Promise<T> {
  const attempt = async (): Promise<T> => {
    await (refresh ? refresh() : (await import('./update-index')).updateIndex(vaultFolder));
    const index = openIndex(vaultFolder);
    if (!index) throw damaged();
    try {
      return await ask(index);
    } finally {
      index.close();
    }
  };
  return attempt().catch((error: unknown) => {
    if (codeOf(error) !== 'index-damaged') throw error;
    return attempt();
  });
}

const found = (index: NoteIndex, lessons: IndexedLesson[]): FoundLesson[] =>
  lessons
    .filter((lesson) => index.isCurrent(lesson))
    .map(({ title, path: file, id, kind, project, date, summary }) => {
      return { title, path: absolute(index.vaultFolder, file), id, kind, project, date, summary };
    });

/** With `startHelper`, it waits for the embedding model. Without, it uses the model only if that is loaded. */
export function searchLessons(
  vaultFolder: VaultFolder,
  query: string,
  { limit = DEFAULT_LIMIT, startHelper, ...lookup }: Lookup & { limit?: number; startHelper?: () => void },
): Promise<FoundLesson[]> {
  const { machine } = vaultFolder;
  return consult(vaultFolder, lookup, async (index) => {
    const client = machine.config.embeddings ? await import('./embeddings/client') : undefined;
    const similarities = await client?.querySimilarities(machine, query, startHelper);
    return found(index, index.search(query, scopeOf(lookup), limit, similarities));
  });
}

/** A relative `file` starts at the project's root. */
export const relatedToFile = (vaultFolder: VaultFolder, file: string, lookup: Lookup): Promise<FoundLesson[]> =>
  consult(vaultFolder, lookup, (index) =>
    found(index, index.forFile(path.resolve(lookup.place.root, file), lookup.place, scopeOf(lookup))),
  );

/** One lesson by its id, title, file name or path. A lesson outside the scope is as good as absent. */
export function getLesson(vaultFolder: VaultFolder, name: string, lookup: Lookup): Promise<FullLesson> {
  const wanted = path.isAbsolute(name) ? path.relative(vaultFolder.root, name).replaceAll('\\', '/') : name.trim();
  return consult(vaultFolder, lookup, (index) => {
    const matches = found(index, index.named(wanted, scopeOf(lookup)));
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
    const { title, id, kind, project, date } = matches[0];
    const local = (items: string[]): string[] => (index.isAtHome(lesson, lookup.place) ? items : []);
    return {
      title,
      path: matches[0].path,
      id,
      kind,
      project,
      date,
      platform: lesson.platform,
      avoid: lesson.avoid,
      text: lesson.text,
      error: lesson.error,
      quotes: local(lesson.quotes),
      files: local(lesson.files),
      sources: local(lesson.sources),
    };
  });
}
