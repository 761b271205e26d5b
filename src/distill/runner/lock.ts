import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLocked, tryLock } from '../../machine/lock';
import { statePath, type Machine } from '../../machine/machine';

const LOCK = 'distill';
const BACKFILL = 'backfill';
const POLL_MS = 50;

/** A mark that outlives the process that set it. */
export interface Flag {
  raise(): void;
  isRaised(): boolean;
  lower(): void;
}

/** Raised by a runner that may not get the lock, so that the holder looks at `raw/` again. */
export function rerunRequest(machine: Machine): Flag {
  const file = statePath(machine, 'queue', 'rerun');
  return {
    raise: () => void fs.mkdirSync(file, { recursive: true }),
    isRaised: () => fs.existsSync(file),
    lower: () => fs.rmSync(file, { recursive: true, force: true }),
  };
}

export const isDistilling = (machine: Machine): boolean => isLocked(machine, LOCK);

export const isBackfilling = (machine: Machine): boolean => isLocked(machine, BACKFILL);

/** Lets every process tell a backfill that is under way from one that was left unfinished. */
export async function asBackfill<T>(machine: Machine, work: () => Promise<T>): Promise<T> {
  const release = tryLock(machine, BACKFILL);
  return work().finally(release);
}

/**
 * Runs `work` as the machine's only runner, and says whether it ran. Everyone requests a rerun before trying the lock, `work`
 * clears the request before it looks for sources, and the holder checks once more after letting go. So a runner that
 * finds the lock taken can leave at once, and its slice is not stranded.
 */
export async function asOnlyRunner(
  machine: Machine,
  { wait, signal }: { wait: boolean; signal?: AbortSignal },
  work: () => Promise<void>,
): Promise<boolean> {
  const rerun = rerunRequest(machine);
  let ran = false;
  rerun.raise();
  while (!signal?.aborted && (!ran || rerun.isRaised())) {
    const release = tryLock(machine, LOCK);
    if (release) await work().finally(release);
    else if (wait && !ran) await sleep(POLL_MS);
    else break;
    ran ||= release !== undefined;
  }
  return ran;
}
