import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLocked, tryLock } from '../../machine/lock';
import { statePath, type Machine } from '../../machine/machine';

const LOCK = 'distill';
const POLL_MS = 50;

/** A mark that outlives the process that set it. */
export interface Flag {
  raise(): void;
  isRaised(): boolean;
  lower(): void;
}

export function flag(machine: Machine, name: 'knock' | 'untended'): Flag {
  const file = statePath(machine, 'queue', name);
  return {
    raise: () => void fs.mkdirSync(file, { recursive: true }),
    isRaised: () => fs.existsSync(file),
    lower: () => fs.rmSync(file, { recursive: true, force: true }),
  };
}

export const isDistilling = (machine: Machine): boolean => isLocked(machine, LOCK);

/**
 * Runs `work` as the machine's only runner, and says whether it ran. Everyone knocks before trying the lock, `work`
 * lowers the knock before it looks for sources, and the holder listens once more after letting go. So a runner that
 * finds the lock taken can leave at once, and its slice is not stranded.
 */
export async function asOnlyRunner(
  machine: Machine,
  { wait, signal }: { wait: boolean; signal?: AbortSignal },
  work: () => Promise<void>,
): Promise<boolean> {
  const knock = flag(machine, 'knock');
  let ran = false;
  knock.raise();
  while (!signal?.aborted && (!ran || knock.isRaised())) {
    const release = tryLock(machine, LOCK);
    if (release) await work().finally(release);
    else if (wait && !ran) await sleep(POLL_MS);
    else break;
    ran ||= release !== undefined;
  }
  return ran;
}
