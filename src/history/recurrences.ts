// Counts failures and requests across the sessions of a project, with no model call.
import { loadIfUnchanged } from '../ingest/raw/load-source';
import type { Source, SourceEntry } from '../ingest/source';
import { pacer } from '../machine/pace';
import { contentHash } from '../text/hash';
import { addTo } from '../text/tally';
import type { VaultFolder } from '../vault/folder';
import { appendRecord, loadRecords } from '../vault/records';
import type { HistoryCache } from './cache';
import { meetingsIn, type Meeting } from './meetings';

/** A meeting in another session. */
export interface EarlierMeeting extends Meeting {
  entry: SourceEntry;
}

/** A meeting of the present source that other sessions had too. */
export interface Recurrence {
  turn: number;
  /** For each key that came back, the number of sessions that have it, this one included. */
  sessions: Map<string, number>;
  /** The keys that the model has not seen yet, or that have kept coming back since it did. */
  due: string[];
  /** How often the model has been shown the least shown of those. */
  timesShown: number;
  /** The most alike of the meetings that have a due key, one a session, best first. */
  earlier: EarlierMeeting[];
  /** Of the first of those, from 0 to 1. */
  likeness: number;
}

/** The `recurrences` records: what a model was shown, and in how many sessions each key had been met by then. */
export interface Shown {
  event: 'shown';
  /** A hash, as every name in a record is. */
  project: string;
  sessions: Record<string, number>;
}

/** Older sources add little, and the work for one source must not grow with the vault. */
const LATEST_SOURCES = 400;

const sessionOf = ({ sessionId, path }: Source | SourceEntry): string => sessionId ?? path;

/** At the 2nd, 3rd, 5th, 9th, 17th… session, so what the model keeps turning down costs less and less. */
const isDue = (sessions: number, shownAt: number[]): boolean =>
  sessions >= Math.max(2, 2 * Math.max(0, ...shownAt) - 1);

export const recordShown = (vaultFolder: VaultFolder, shown: Shown): unknown =>
  appendRecord(vaultFolder, 'recurrences', shown);

export const shownIn = (project: string, sessions: Iterable<[string, number]>): Shown => ({
  event: 'shown',
  project: contentHash(project),
  sessions: Object.fromEntries(sessions),
});

async function readShown(vaultFolder: VaultFolder, project: string): Promise<Map<string, number[]>> {
  const wanted = contentHash(project);
  const shownAt = new Map<string, number[]>();
  for (const record of await loadRecords<Shown>(vaultFolder, 'recurrences')) {
    if (record.project !== wanted) continue;
    for (const [key, sessions] of Object.entries(record.sessions ?? {})) addTo(shownAt, key, sessions);
  }
  return shownAt;
}

async function meetingsByKey(
  keys: Set<string>,
  others: SourceEntry[],
  { vaultFolder, cache }: ProjectHistory,
): Promise<Map<string, EarlierMeeting[]>> {
  const pace = pacer();
  const byKey = new Map<string, EarlierMeeting[]>();
  const latest = others.toSorted((a, b) => Date.parse(b.date) - Date.parse(a.date)).slice(0, LATEST_SOURCES);
  for (const entry of latest) {
    const unread = cache.get(entry.hash) ? undefined : await loadIfUnchanged(vaultFolder, entry);
    if (unread) cache.set(entry.hash, meetingsIn(unread.turns));
    for (const meeting of cache.get(entry.hash) ?? []) {
      const earlier = { ...meeting, entry };
      for (const key of meeting.keys) if (keys.has(key)) addTo(byKey, key, earlier);
    }
    await pace();
  }
  return byKey;
}

export interface ProjectHistory {
  vaultFolder: VaultFolder;
  /** The project's key. */
  project: string;
  /** Its sources that may be shown to the model. */
  sources: SourceEntry[];
  /** The meetings of each source, by its hash. */
  cache: HistoryCache<Meeting[]>;
}

/** What `source` has in common with other sessions, and the model should now be asked about. */
export async function findRecurrences(source: Source, history: ProjectHistory): Promise<Recurrence[]> {
  const { vaultFolder, project, sources } = history;
  const meetings = meetingsIn(source.turns);
  if (meetings.length === 0) return [];
  const others = sources.filter((entry) => sessionOf(entry) !== sessionOf(source));
  const byKey = await meetingsByKey(new Set(meetings.flatMap(({ keys }) => keys)), others, history);
  if (byKey.size === 0) return [];
  const shownAt = await readShown(vaultFolder, project);

  return meetings.flatMap(({ turn, keys }) => {
    const sessions = new Map<string, number>();
    for (const key of keys) {
      const met = byKey.get(key);
      if (met) sessions.set(key, new Set(met.map(({ entry }) => sessionOf(entry))).size + 1);
    }
    const due = [...sessions].flatMap(([key, count]) => (isDue(count, shownAt.get(key) ?? []) ? key : []));
    // An output has several lines, and a new one among them does not make it a new failure.
    if (due.length === 0 || (source.turns[turn]?.call && due.length < sessions.size / 2)) return [];
    const likeness = (other: Meeting): number =>
      other.keys.filter((key) => due.includes(key)).length / Math.sqrt(other.keys.length * keys.length);
    const ranked = [...new Set(due.flatMap((key) => byKey.get(key) ?? []))].sort((a, b) => likeness(b) - likeness(a));
    const seen = new Set<string>();
    const earlier = ranked
      .filter((other) => likeness(other) >= likeness(ranked[0]!) / 2)
      .filter(({ entry }) => !seen.has(sessionOf(entry)) && seen.add(sessionOf(entry)));
    const timesShown = Math.min(...due.map((key) => shownAt.get(key)?.length ?? 0));
    return { turn, sessions, due, timesShown, earlier, likeness: likeness(earlier[0]!) };
  });
}
