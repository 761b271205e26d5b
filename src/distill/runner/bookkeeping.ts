import fs from 'node:fs';
import path from 'node:path';
import type { SourceEntry } from '../../ingest/scan';
import { ifPresent } from '../../machine/files';
import { isRunning } from '../../machine/lock';
import { pacer } from '../../machine/pace';
import { clearProblem, reportProblem } from '../../machine/problems';
import { DAY_MS } from '../../text/dates';
import { counted } from '../../text/shorten';
import type { VaultFolder } from '../../vault/folder';
import { statFile } from '../../vault/listing';
import { setQueueDue } from '../queue/due';
import { lastHalt } from '../queue/halt';
import type { SourceRecords } from '../queue/history';
import { finishOf, retryTime, type Queued } from '../queue/plan';
import { readSetAside, writeSetAside } from '../queue/set-aside';
import { originOf } from './edits';

const BACKLOG_DAYS = 2;
const NO_BACKLOG: Queued['obstacle'][] = ['go-ahead', 'backfill', 'declined', 'other-device'];

/** A bulk arrival stays held until the user agrees. A single file that arrives later is not held. */
export function recordHolds(queue: Queued[], history: SourceRecords): void {
  const hashes = queue
    .filter(({ obstacle }) => obstacle === 'go-ahead')
    .map(({ entry }) => entry.hash)
    .filter((hash) => !history.of(hash).held);
  if (hashes.length > 0) history.record({ event: 'held', hashes });
}

/** Keeps the next background run from undoing the user's stop. A source that arrives later is not held up. */
export function recordStop({ machine }: VaultFolder, todo: Queued[], history: SourceRecords): void {
  const left = todo.filter(({ entry, obstacle }) => !obstacle && !finishOf(entry, history));
  writeSetAside(machine, 'stopped', [...readSetAside(machine, 'stopped'), ...left.map(({ entry }) => entry.hash)]);
}

/** A file that was renamed and is later edited is still an edit of what was read. */
export function recordMoves(entries: SourceEntry[], history: SourceRecords): void {
  for (const entry of entries) {
    const finished = entry.device === undefined && finishOf(entry, history);
    if (!finished) continue;
    const origin = originOf(entry);
    // Only this machine's cache knows the former hash, and only while the file stays untouched.
    if (finished.hash !== entry.hash) {
      const { skipped, final, lessons } = finished;
      history.record({ event: 'finished', hash: entry.hash, origins: [origin], skipped, final, lessons });
    }
    if (!history.versions(origin).has(entry.hash))
      history.record({ event: 'moved', hash: entry.hash, origins: [origin] });
  }
}

/** With Obsidian closed, the first session to start after a wait resumes the queue. A spent cap waits for the new day. */
export function scheduleNextRun({ machine }: VaultFolder, waiting: Queued[], history: SourceRecords): void {
  const halt = lastHalt(machine);
  const first = waiting
    .filter(({ obstacle }) => !obstacle || obstacle === 'retry')
    .reduce((time, { entry }) => Math.min(time, retryTime(history.of(entry.hash))), Infinity);
  setQueueDue(machine, halt?.reason === 'cap' ? Infinity : Math.max(first, halt ? halt.at + halt.waitMs : 0));
}

/** Sources that have waited for days are reported at session start, except those that wait for the user's go-ahead. */
export function reportBacklog(vaultFolder: VaultFolder, waiting: Queued[]): void {
  const due = waiting.filter(({ obstacle }) => !NO_BACKLOG.includes(obstacle));
  const before = Date.now() - BACKLOG_DAYS * DAY_MS;
  if (!due.some(({ entry }) => (statFile(vaultFolder, entry.path)?.modified ?? Infinity) < before)) {
    return clearProblem(vaultFolder.machine, 'backlog');
  }
  const message = `Distilling is days behind, with ${counted(due.length, 'source')} waiting. \`casebook status\` says why.`;
  reportProblem(vaultFolder.machine, 'backlog', message);
}

/** A process that is killed in the middle of an atomic write leaves its hidden draft behind. */
export async function sweepDrafts({ root }: VaultFolder): Promise<void> {
  const pace = pacer();
  const folders = [root];
  for (const folder of folders) {
    for (const entry of ifPresent(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
      const writer = /^\.casebook-(\d+)-\w+\.tmp$/.exec(entry.name)?.[1];
      if (writer && !isRunning(Number(writer))) fs.rmSync(path.join(folder, entry.name), { force: true });
      if (entry.isDirectory() && !entry.name.startsWith('.')) folders.push(path.join(folder, entry.name));
    }
    await pace();
  }
}
