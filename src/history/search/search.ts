// Finds past sessions by what was said, run, edited or failed. It makes no model call.
import { safeTitle, safeTurn } from '../../ingest/prepare';
import type { Turn } from '../../capture/turn';
import { eventsOf, readLessonRecords } from '../../notes/history';
import { openIndex } from '../../recall/note-index';
import type { SearchScope } from '../../recall/place';
import { tokenize } from '../../recall/tokens';
import { isEveryday } from '../../recall/word-lists';
import { clip, oneLine } from '../../text/shorten';
import { absolute, type VaultFolder } from '../../vault/folder';
import { endingOf, passageAt, requestBefore, type Excerpt } from './excerpts';
import { COUNT_BITS, fileTerm, pathParts, type Touch } from './index-files';
import { bestPassages, type Located } from './rank';
import { readIndexed, sessionKey, withHistory, type HistoryScope, type VisibleHistory } from './sessions';
import { takePeriod, type Period } from './time';
import { touchOf } from './touches';

const DEFAULT_LIMIT = 5;
const ASKED_CHARACTERS = 300;

export interface HistoryQuery extends HistoryScope {
  query?: string;
  /** Only sessions that changed or read it. Relative to the project's root, or any ending of its path. */
  file?: string;
  period?: Partial<Period>;
  limit?: number;
  /** The session that asks, which knows itself. */
  except?: string;
  /** Decides which of a session's lessons are named. */
  lessonScope: SearchScope;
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
  quote: (turns: Turn[]) => Excerpt & { asked?: Turn };
}

function byWords(history: VisibleHistory, wanted: Located[], terms: string[]): Found[] {
  return bestPassages(history.segments, wanted, terms).map(({ piece, ...located }) => ({
    located,
    quote(turns) {
      const starts = located.segment.starts(located.entry);
      return passageAt(turns, starts[piece] ?? [0, 0], starts[piece + 2], terms);
    },
  }));
}

/** Those that changed the file come before those that only read it, and among each the latest first. */
function byFile({ segments }: VisibleHistory, wanted: Located[], file: string): Found[] {
  const ending = pathParts(file).join('/');
  const isFile = ({ call }: Turn): boolean => `/${pathParts(call?.input ?? '').join('/')}`.endsWith(`/${ending}`);
  return (['changed', 'read'] satisfies Touch[]).flatMap((touch) => {
    const touching = new Map(segments.map((segment) => [segment, new Set(segment.postings(fileTerm(touch, ending)))]));
    const quote: Found['quote'] = (turns) => {
      const at = Math.max(
        0,
        turns.findIndex((turn) => touchOf(turn) === touch && isFile(turn)),
      );
      const from = turns[at - 1]?.speaker === 'assistant' ? at - 1 : at;
      return { ...passageAt(turns, [from, 0], [at + 1, 0], tokenize(ending)), asked: requestBefore(turns, at) };
    };
    return wanted
      .filter(({ segment, source }) => touching.get(segment)?.has(source.first << COUNT_BITS))
      .map((located) => ({ located, quote }))
      .reverse();
  });
}

function find(history: VisibleHistory, { query = '', file, period, except }: HistoryQuery): Found[] {
  const { words, period: named } = takePeriod(query);
  const isIn = ({ from = -Infinity, to = Infinity }: Partial<Period> = {}, time: number): boolean =>
    time >= from && time < to;
  const wanted = [...history.sessions.values()]
    .flat()
    .filter(
      ({ source: { sessionId }, time }) => sessionId !== except && [period, named].every((one) => isIn(one, time)),
    )
    .sort((a, b) => a.time - b.time);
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
  const latest = wantsList ? wanted.map((located) => ({ located, quote: endingOf })).reverse() : [];
  return [...byWords(history, wanted, terms), ...latest];
}

/** For each source's hash, the titles of the lessons that it gave and that are still served. */
async function lessonTitles(
  vaultFolder: VaultFolder,
  hashes: Set<string>,
  scope: SearchScope,
): Promise<[hash: string, title: string][]> {
  const citations = eventsOf(await readLessonRecords(vaultFolder), 'cited').filter(({ hash }) => hashes.has(hash));
  const index = citations.length > 0 ? openIndex(vaultFolder) : undefined;
  if (!index) return [];
  try {
    return citations.flatMap(({ id, hash }) =>
      index
        .named(id, scope)
        .flatMap((lesson): [string, string][] => (index.isCurrent(lesson) ? [[hash, lesson.title]] : [])),
    );
  } finally {
    index.close();
  }
}

/** Best first, or latest first when the query has no words to look for. */
export function searchHistory(vaultFolder: VaultFolder, query: HistoryQuery): Promise<SessionHit[]> {
  return withHistory(vaultFolder, query, async (history) => {
    const best = new Map<string, Found>();
    for (const found of find(history, query)) {
      const key = sessionKey(found.located.source);
      if (!best.has(key) && best.size < (query.limit ?? DEFAULT_LIMIT)) best.set(key, found);
    }
    const sourcesOf = (key: string): Located['source'][] =>
      (history.sessions.get(key) ?? []).map(({ source }) => source);
    const hashes = new Set([...best.keys()].flatMap(sourcesOf).map(({ hash }) => hash));
    const lessons = await lessonTitles(vaultFolder, hashes, query.lessonScope);

    const hits: SessionHit[] = [];
    for (const [key, { located, quote }] of best) {
      const { source } = located;
      const [opening = source] = sourcesOf(key);
      const read = await readIndexed(vaultFolder, source);
      const start = opening === source ? read : await readIndexed(vaultFolder, opening);
      const {
        turn,
        asked = quote === endingOf ? requestBefore(start.turns, 0) : undefined,
        ...excerpt
      } = quote(read.turns);
      const own = new Set(sourcesOf(key).map(({ hash }) => hash));
      hits.push({
        session_id: source.sessionId ?? '',
        date: source.date,
        project: source.project && (history.projects.find(source.project)?.name ?? source.project),
        title: safeTitle(start.title),
        ...excerpt,
        asked: asked && clip(oneLine(safeTurn(asked).text), ASKED_CHARACTERS),
        path: absolute(vaultFolder, source.path),
        reference: `${source.hash}:${turn}`,
        lessons: [...new Set(lessons.flatMap(([hash, title]) => (own.has(hash) ? title : [])))],
      });
    }
    return hits;
  });
}
