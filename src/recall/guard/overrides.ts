// What became of the commands that were run in spite of a guard. A guard whose command keeps working stands down.
import fs from 'node:fs';
import { readJson, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import { contentHash } from '../../text/hash';
import type { IndexedLesson } from '../note-index';
import type { RecallTarget } from '../session/deliver';

const SESSIONS_TO_STAND_DOWN = 2;
/** A call that the user refuses never reports back. */
const MAX_RUNNING = 10;

interface Overrides {
  /** Hashes of a session and a command that has been let through, and whose result has not come yet. */
  running: string[];
  /** The sessions in which the command has worked since it last failed. */
  workedIn: string[];
}

/** A guard that is edited, or learned once more, starts afresh. */
const fileOf = (machine: Machine, { id, avoid, seen }: IndexedLesson): string =>
  statePath(machine, 'guards', `${contentHash(JSON.stringify([id, avoid, seen]))}.json`);

const overridesOf = (machine: Machine, guard: IndexedLesson): Overrides => ({
  running: [],
  workedIn: [],
  ...readJson<Overrides>(fileOf(machine, guard)),
});

const runOf = ({ session }: RecallTarget, command: string): string => contentHash(`${session}\n${command.trim()}`);

/** Clearing `needs_check` says that the lesson still holds, which brings its guard back. */
export const hasStoodDown = (machine: Machine, guard: IndexedLesson): boolean =>
  guard.needsCheck && overridesOf(machine, guard).workedIn.length >= SESSIONS_TO_STAND_DOWN;

export function noteOverride(session: RecallTarget, guard: IndexedLesson, command: string): void {
  // That a command works is no argument against the user's rule not to run it.
  if (guard.kind === 'feedback' || guard.pinned) return;
  const { machine } = session.vaultFolder;
  const { running, workedIn } = overridesOf(machine, guard);
  writeJson(fileOf(machine, guard), {
    running: [...new Set(running).add(runOf(session, command))].slice(-MAX_RUNNING),
    workedIn: workedIn.length >= SESSIONS_TO_STAND_DOWN ? [] : workedIn,
  } satisfies Overrides);
}

/** Takes in the result of a command, if it was an override of this guard. */
export async function noteOutcome(
  session: RecallTarget,
  guard: IndexedLesson,
  command: string,
  worked: boolean,
): Promise<void> {
  const { machine } = session.vaultFolder;
  const before = overridesOf(machine, guard);
  const run = runOf(session, command);
  if (!before.running.includes(run)) return;
  if (!worked) return fs.rmSync(fileOf(machine, guard), { force: true });

  const workedIn = [...new Set(before.workedIn).add(session.session)];
  if (workedIn.length >= SESSIONS_TO_STAND_DOWN) await (await import('./mark-for-check')).markForCheck(machine, guard);
  writeJson(fileOf(machine, guard), { running: before.running.filter((other) => other !== run), workedIn });
}
