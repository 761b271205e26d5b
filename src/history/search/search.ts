// Finds past sessions by what was said, run, edited or failed. It makes no model call.
import type { Turn } from '../../capture/turn';
import { eventsOf, readLessonRecords } from '../../notes/history';
import { findLessons, type Refresher } from '../../recall/find-lessons';
import type { IndexedLesson, NoteIndex } from '../../recall/note-index';
import type { SearchScope } from '../../recall/place';
import { tokenize } from '../../recall/tokens';
import { isEveryday } from '../../recall/word-lists';
import { clip, oneLine } from '../../text/shorten';
import { absolute, type VaultFolder } from '../../vault/folder';
import { endingOf, passageOf, requestBefore, type Excerpt } from './excerpts';
import { COUNT_BITS, fileTerm } from './index-files';
import { bestPassages, type Located } from './rank';
import { readTurns, sessionKey, sessionOf, withHistory, type HistoryScope, type VisibleHistory } from './sessions';
import { takePeriod, type Period } from './time';
import { pathParts, TOUCHES, touchesOf } from './touches';

const DEFAULT_LIMIT = 5;
const ASKED_CHARACTERS = 300;

export interface HistoryQuery extends HistoryScope {
  query?: string;
  /** Only sessions that changed it, named it in a command or read it. Relative to the project's root, or any ending of its path. */
  file?: string;
  period?: Partial<Period>;
  limit?: number;
  /** The session that asks, which knows itself. */
  except?: string;
  /** Decides which of a session's lessons are named. */
  lessonScope: SearchScope;
  refresher?: Refresher;
}

/** One session. The names are those of `--json`. */
export interface SessionHit {
  session_id: string;
  date: string;
  project?: string;
  title: string;
  /** Each turn with its speaker. Without a query it is how the session ended. */
  passage: string;
  /** Who said the part that matches best, or the tool that was called. */
  speaker: string;
  /** The request that opened the session or, for a file, that led to touching it. */
  asked?: string;
  /** Absolute. */
  path: string;
  /** For `readOn`. */
  reference: string;
  /** The best matching line of the passage, by which an editor finds it in the file. */
  match: string;
  lessons: string[];
}

/** A session that was found, and how to quote it. */
interface Found {
  located: Located;
  quote: () => Promise<Excerpt & { asked?: Turn }>;
}

function byWords({ vaultFolder, segments }: VisibleHistory, wanted: Located[], terms: string[]): Found[] {
  return bestPassages(segments, wanted, terms).map(({ piece, located }) => ({
    located,
    async quote() {
      const { starts } = located.segment.details(located.entry);
      const [start = [0, 0], , [last, to] = [Infinity, 0]] = starts.slice(piece, piece + 3);
      return passageOf(await readTurns(vaultFolder, located, start[0], to > 0 ? last + 1 : last), start, terms, to);
    },
  }));
}

/** Those that changed the file come first, and among each kind the latest. */
function byFile({ vaultFolder, segments }: VisibleHistory, wanted: Located[], file: string): Found[] {
  const ending = pathParts(file).join('/');
  return TOUCHES.flatMap((touch) => {
    const touching = new Map(segments.map((segment) => [segment, new Set(segment.postings(fileTerm(touch, ending)))]));
    const isIt = (turn: Turn): boolean =>
      touchesOf(turn).some((one) => one.touch === touch && `/${one.parts.join('/')}`.endsWith(`/${ending}`));
    async function quote(located: Located): ReturnType<Found['quote']> {
      const turns = await readTurns(vaultFolder, located);
      const at = Math.max(0, turns.findIndex(isIt));
      const from = turns[at - 1]?.speaker === 'assistant' ? at - 1 : at;
      return { ...passageOf(turns.slice(from, at + 1), [from, 0], tokenize(ending)), asked: requestBefore(turns, at) };
    }
    return wanted
      .filter(({ segment, source }) => touching.get(segment)?.has(source.first << COUNT_BITS))
      .map((located) => ({ located, quote: () => quote(located) }))
      .reverse();
  });
}

/** Latest first, each with what was asked and how it ended. */
function byTime(history: VisibleHistory, wanted: Located[]): Found[] {
  const read = (located: Located): Promise<Turn[]> => readTurns(history.vaultFolder, located);
  return wanted.toReversed().map((located) => ({
    located,
    quote: async () => ({
      ...endingOf(await read(located)),
      asked: requestBefore(await read(sessionOf(history, located)[0]!), 0),
    }),
  }));
}

function find(history: VisibleHistory, { query = '', file, period, except }: HistoryQuery): Found[] {
  const { words, period: named } = takePeriod(query);
  const from = Math.max(period?.from ?? -Infinity, named?.from ?? -Infinity);
  const to = Math.min(period?.to ?? Infinity, named?.to ?? Infinity);
  const wanted = history.sources.filter(
    ({ source, time, end }) => source.sessionId !== except && end >= from && time < to,
  );
  const terms = tokenize(words);
  if (file !== undefined) {
    const touching = byFile(history, wanted, file);
    const keys = new Set(touching.map(({ located }) => sessionKey(located.source)));
    return terms.length === 0
      ? touching
      : byWords(
          history,
          wanted.filter(({ source }) => keys.has(sessionKey(source))),
          terms,
        );
  }
  // "What did we work on yesterday?" names no subject, so every session of that time answers it.
  const wantsList = terms.length === 0 || (named !== undefined && terms.every(isEveryday));
  return byWords(history, wanted, terms).concat(wantsList ? byTime(history, wanted) : []);
}

/** For each source's hash, the titles of the lessons that it gave and that are still served. */
async function lessonTitles(
  vaultFolder: VaultFolder,
  hashes: Set<string>,
  { lessonScope, refresher }: HistoryQuery,
): Promise<[hash: string, title: string][]> {
  const citations = eventsOf(await readLessonRecords(vaultFolder), 'cited').filter(({ hash }) => hashes.has(hash));
  if (citations.length === 0) return [];
  const named = (index: NoteIndex): IndexedLesson[] => citations.flatMap(({ id }) => index.named(id, lessonScope));
  const titles = new Map((await findLessons(vaultFolder, refresher, named))?.map(({ id, title }) => [id, title]));
  return citations.flatMap(({ id, hash }): [string, string][] => (titles.has(id) ? [[hash, titles.get(id)!]] : []));
}

/** Best first, or latest first when the query has no words to look for. */
export function searchHistory(vaultFolder: VaultFolder, query: HistoryQuery): Promise<SessionHit[]> {
  return withHistory(vaultFolder, query, async (history) => {
    const best = new Map<string, Found>();
    for (const found of find(history, query)) {
      const key = sessionKey(found.located.source);
      if (!best.has(key) && best.set(key, found).size === (query.limit ?? DEFAULT_LIMIT)) break;
    }
    const shown = [...best.values()].map((found) => ({ ...found, session: sessionOf(history, found.located) }));
    const hashes = new Set(shown.flatMap(({ session }) => session.map(({ source }) => source.hash)));
    const lessons = await lessonTitles(vaultFolder, hashes, query);

    const hits: SessionHit[] = [];
    for (const { located, quote, session } of shown) {
      const { source } = located;
      const [opening = located] = session;
      const { turn, asked, ...excerpt } = await quote();
      const own = new Set(session.map((one) => one.source.hash));
      hits.push({
        session_id: source.sessionId ?? '',
        date: source.date,
        project: source.project && (history.projects.find(source.project)?.name ?? source.project),
        title: opening.segment.details(opening.entry).title,
        ...excerpt,
        asked: asked && clip(oneLine(asked.text), ASKED_CHARACTERS),
        path: absolute(vaultFolder, source.path),
        reference: `${source.hash}:${turn}`,
        lessons: [...new Set(lessons.flatMap(([hash, title]) => (own.has(hash) ? title : [])))],
      });
    }
    return hits;
  });
}
