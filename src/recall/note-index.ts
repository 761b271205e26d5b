import fs from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../machine/files';
import { importsDigests } from '../machine/agents';
import { rankLessons } from '../notes/rank';
import { codeOf } from '../text/errors';
import type { VaultFolder } from '../vault/folder';
import { nameKey } from '../vault/file-name';
import { baseName } from '../vault/links';
import { isUnchanged, timeOf, statFile, type FileEntry } from '../vault/listing';
import { commandWords, fileKey, keyOf, type Audience, type IndexedLesson } from './index/format';
import { closeStore, discardStore, openStore, type Store } from './index/store';
import { View } from './index/view';
import { matchOutput, type ToolOutput } from './match-output';
import { matchPrompt } from './match-prompt';
import { closenessOf, type Similarities } from './embeddings/closeness';
import type { Place, SearchScope } from './place';
import { Searcher } from './query';
import { wordsOf } from './tokens';

export type { IndexedLesson } from './index/format';

/** More than any start of a session has room for. */
const START_LESSONS = 100;
const MAX_QUERY = 4000;
/** Past this, reading every guard is cheaper than looking each word up. */
const MAX_COMMAND_WORDS = 500;

/** The file and each folder above it, relative to the project. Nothing for a file outside it. */
function pathsWithin(root: string, file: string): string[] {
  const real = ifPresent(() => fs.realpathSync.native(file)) ?? file;
  return [...new Set([file, real])].flatMap((spelling) => {
    const relative = path.relative(root, spelling);
    const steps = relative.split(path.sep);
    if (steps[0] === '..' || path.isAbsolute(relative)) return [];
    return steps.map((_, up) => steps.slice(0, steps.length - up).join('/'));
  });
}

/**
 * The index as it was when it was opened. Opening reads a few hundred bytes, so open one for each event.
 * Every lesson that it gives is active or unconfirmed, and in scope. A method that meets damage throws `index-damaged`, and the index
 * then counts as missing until a refresh has built it again.
 */
export class NoteIndex {
  constructor(
    readonly vaultFolder: VaultFolder,
    private readonly store: Store,
  ) {}

  /** Best first, however weak the match. */
  search(query: string, scope: SearchScope, limit: number, similarities?: Similarities): IndexedLesson[] {
    const words = wordsOf(query.slice(0, MAX_QUERY));
    return this.select(scope, (view) =>
      new Searcher(view).search(words, limit, closenessOf(view, query, similarities)),
    );
  }

  /** Up to five lessons that the prompt is about, or none. */
  forPrompt(prompt: string, place: Place, similarities?: Similarities): IndexedLesson[] {
    return this.select(place, (view) => matchPrompt(new Searcher(view), prompt, similarities));
  }

  /** The lessons whose error shows in a tool's output. */
  forOutput(result: ToolOutput, place: Place): IndexedLesson[] {
    return this.select(place, (view) => matchOutput(new Searcher(view), result));
  }

  /** The lessons tied to a file, then those tied to a folder above it. */
  forFile(file: string, place: Place, scope: SearchScope = place): IndexedLesson[] {
    return this.select(scope, (view) =>
      pathsWithin(place.root, file)
        .flatMap((relative) => view.having(fileKey(relative)))
        .filter((entry) => scope === 'everywhere' || view.isAtHome(view.rangeOf(entry))),
    );
  }

  /** As `forFile`, for a session that has only opened the file: an unconfirmed lesson must name it in its title. */
  forOpenedFile(file: string, place: Place): IndexedLesson[] {
    const name = path.basename(file);
    return this.forFile(file, place).filter(({ unconfirmed, title }) => !unconfirmed || title.includes(name));
  }

  /**
   * The project's lessons, and the global ones that are feedback, pinned or for this platform, best first. An agent that
   * does not import the digests gets the other global ones too.
   */
  forStart(place: Place): IndexedLesson[] {
    const keys = [
      keyOf('start'),
      ...(importsDigests(this.vaultFolder.machine, place.agent) ? [] : [keyOf('start', 'digest')]),
    ];
    const lessons = this.select(place, (view) => keys.flatMap((key) => view.having(key, START_LESSONS)));
    return rankLessons(lessons).slice(0, START_LESSONS);
  }

  /** The lessons that have an `avoid`: with a command line, only those that could match it. */
  guards(place: Place, commandLine?: string): IndexedLesson[] {
    return this.withPrefix('guard', place, commandLine);
  }

  /** The lessons that may have to arrive before this command line. */
  beforeCommand(place: Place, commandLine: string): IndexedLesson[] {
    return this.withPrefix('before', place, commandLine);
  }

  /** The lessons with this id, path, title or file name. */
  named(name: string, scope: SearchScope): IndexedLesson[] {
    const lessons = this.select(scope, (view) =>
      [keyOf('path', name), keyOf('name', name)].flatMap((key) => view.having(key)),
    );
    const namesOf = ({ id, path, title }: IndexedLesson): string[] => [id, path, title, baseName(path)];
    return lessons.filter((lesson) => namesOf(lesson).map(nameKey).includes(nameKey(name)));
  }

  /** Whether a lesson's quotes, files and sources may be served in this scope. */
  isAtHome(lesson: Audience, scope: SearchScope): boolean {
    return new View(this.store, scope).isAtHome(lesson);
  }

  /** False when the note has been edited, renamed or deleted since it was indexed. */
  isCurrent(note: FileEntry): boolean {
    return isUnchanged(note, statFile(this.vaultFolder, note.path));
  }

  /**
   * The part of the refresh's stamp that a hook can afford to check: whether a note has come, gone or been replaced, or a
   * hub has changed. An edit in place leaves its folder's time alone, so only `isCurrent` or a watcher sees that.
   */
  isStale(): boolean {
    const { folders, hubs } = this.store.manifest;
    return [...folders, ...hubs].some(([file, modified]) => timeOf(this.vaultFolder, file)[1] !== modified);
  }

  close(): void {
    closeStore(this.store);
  }

  private withPrefix(kind: 'guard' | 'before', place: Place, commandLine?: string): IndexedLesson[] {
    const words = [...new Set(commandWords(commandLine ?? ''))];
    const isSelective = commandLine !== undefined && words.length <= MAX_COMMAND_WORDS;
    return this.select(place, (view) => {
      const all = view.having(keyOf(kind), isSelective ? 1 : Infinity);
      return isSelective && all.length > 0 ? words.flatMap((word) => view.having(keyOf(kind, word))) : all;
    });
  }

  private select(scope: SearchScope, choose: (view: View) => number[]): IndexedLesson[] {
    try {
      const view = new View(this.store, scope);
      return [...new Set(choose(view))].map((entry) => view.lesson(entry));
    } catch (error) {
      if (codeOf(error) === 'index-damaged') discardStore(this.vaultFolder);
      throw error;
    }
  }
}

/** Undefined when the index is missing or damaged. */
export function openIndex(vaultFolder: VaultFolder): NoteIndex | undefined {
  const store = openStore(vaultFolder);
  return store && new NoteIndex(vaultFolder, store);
}
