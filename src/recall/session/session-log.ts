import fs from 'node:fs';
import type { Moment } from '../../machine/activity';
import { appendLine, namesIn, readJson, readJsonLines, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import { DAY_MS } from '../../text/dates';

/** Claude Code deletes a transcript after 30 days, and a session cannot be resumed without it. */
const KEPT_DAYS = 30;

/** One context window. A subagent has its own, and is told nothing that its parent was. */
export interface Listener {
  session: string;
  subagent?: string;
}

/** Kept in a file, because the start hook and the session's server are different processes. */
type Entry = { agent?: string } & (
  | { event: 'delivered'; moment: Moment; ids: string[] }
  | { event: 'stopped'; call: string }
  | { event: 'repeated'; ids: string[] }
  | { event: 'compacted' }
  | { event: 'served' }
);

/** Where something is kept for a session, until `forgetOldSessions` removes it. */
export const sessionFile = (machine: Machine, session: string, ending: string): string =>
  statePath(machine, 'sessions', `${session.replace(/[^\w-]/g, '_').slice(0, 100)}.${ending}`);

const logFile = (machine: Machine, session: string): string => sessionFile(machine, session, 'jsonl');

export function noteInSession(machine: Machine, { session, subagent }: Listener, entry: Entry): void {
  appendLine(logFile(machine, session), JSON.stringify({ ...entry, agent: subagent || undefined }));
}

export interface SessionMemory {
  /** Identities of the lessons that are in the context now, each with the moment that last brought it. */
  delivered: Map<string, Moment>;
  repeated: Set<string>;
  /** Calls that a guard has stopped once already. */
  stopped: Set<string>;
  /** Whether the MCP server ever started for this session. */
  served: boolean;
}

export function recallSession(machine: Machine, { session, subagent }: Listener): SessionMemory {
  const memory: SessionMemory = {
    delivered: new Map(),
    repeated: new Set(),
    stopped: new Set(),
    served: false,
  };
  for (const entry of readJsonLines<Entry>(logFile(machine, session))) {
    if ((entry.agent ?? '') !== (subagent ?? '')) continue;
    if (entry.event === 'compacted') memory.delivered.clear();
    else if (entry.event === 'served') memory.served = true;
    else if (entry.event === 'stopped') memory.stopped.add(entry.call);
    else if (entry.event === 'delivered') for (const id of entry.ids) memory.delivered.set(id, entry.moment);
    else if (entry.event === 'repeated') for (const id of entry.ids) memory.repeated.add(id);
  }
  return memory;
}

export function forgetOldSessions(machine: Machine): void {
  for (const name of namesIn(statePath(machine, 'sessions'))) {
    const file = statePath(machine, 'sessions', name);
    const modified = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - modified > KEPT_DAYS * DAY_MS) fs.rmSync(file, { force: true });
  }
}

/** A lesson's identity holds its title. A session that is still going on is at worst told a lesson twice. */
export function forgetSessionsTold(machine: Machine, lessonIds: ReadonlySet<string>): void {
  const namesOne = (entry: Entry): boolean =>
    'ids' in entry && entry.ids.some((identity) => lessonIds.has(identity.split('\n')[0] ?? ''));
  for (const name of namesIn(statePath(machine, 'sessions'))) {
    const file = statePath(machine, 'sessions', name);
    if (readJsonLines<Entry>(file).some(namesOne)) fs.rmSync(file, { force: true });
  }
}

interface LatestSession {
  id: string;
  at: string;
}

export const rememberLatestSession = (machine: Machine, id: string): void =>
  writeJson(statePath(machine, 'latest-session.json'), { id, at: new Date().toISOString() } satisfies LatestSession);

/** The last session that Claude Code started afresh with Casebook's hooks. */
export const latestSession = (machine: Machine): LatestSession | undefined =>
  readJson(statePath(machine, 'latest-session.json'));
