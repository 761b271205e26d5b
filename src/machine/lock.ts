import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CasebookError, codeOf } from '../text/errors';
import { block } from './block';
import { pathsIn } from './files';
import { statePath, type Machine } from './machine';

export type Release = () => void;

/** A claim from before the last boot is dead, even if a new process has been given the same id. */
const UPTIME_SLACK_S = 5;

/**
 * Windows and macOS soon give a dead process's id to another. There a holder keeps its claim open exclusively, which
 * ends when it dies. Node passes these flags on without naming them: UV_FS_O_EXLOCK, and O_EXLOCK and O_SHLOCK.
 */
const OPEN_FLAGS: Record<string, { hold: number; probe: number }> = {
  Windows_NT: { hold: 0x10000000, probe: 0 },
  Darwin: { hold: 0x20, probe: 0x10 | fs.constants.O_NONBLOCK },
};
/** Ends the name of a claim that its holder keeps open. */
const KEPT_OPEN = '.open';

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Linux gives a process's state and start time, which tell the holder from a zombie or a reused id. */
function startTimeOf(pid: number): string {
  if (process.platform !== 'linux') return '0';
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? 'zombie' : (fields[19] ?? '0');
  } catch {
    return '0';
  }
}

function isKeptOpen(claim: string): boolean {
  try {
    fs.closeSync(fs.openSync(claim, OPEN_FLAGS[os.type()]?.probe ?? 0));
    return false;
  } catch (error) {
    return codeOf(error) !== 'ENOENT';
  }
}

function isAlive(claim: string): boolean {
  const [pid, startTime, uptime] = path.basename(claim).split('-');
  if (!(Number(uptime) <= os.uptime() + UPTIME_SLACK_S && isRunning(Number(pid)))) return false;
  return claim.endsWith(KEPT_OPEN) ? isKeptOpen(claim) : startTimeOf(Number(pid)) === startTime;
}

function removeClaim(claim: string): void {
  try {
    fs.rmSync(claim, { force: true });
  } catch (error) {
    // Windows refuses while another process looks at it. Nobody keeps it open now, so it counts as dead.
    if (!claim.endsWith(KEPT_OPEN)) throw error;
  }
}

function fileClaim(folder: string): { claim: string; release: Release } {
  const name = [process.pid, startTimeOf(process.pid), Math.floor(os.uptime()), Math.random().toString(36).slice(2)];
  const claim = path.join(folder, name.join('-'));
  const flags = OPEN_FLAGS[os.type()];
  if (flags) {
    try {
      const open = [fs.openSync(claim + KEPT_OPEN, fs.constants.O_CREAT | fs.constants.O_WRONLY | flags.hold)];
      const release = (): void => {
        // A second release must not close a descriptor that has since been given to another file.
        for (const descriptor of open.splice(0)) fs.closeSync(descriptor);
        removeClaim(claim + KEPT_OPEN);
      };
      return { claim: claim + KEPT_OPEN, release };
    } catch {
      // Some network disks lock no files. The process id alone then decides.
      removeClaim(claim + KEPT_OPEN);
    }
  }
  fs.writeFileSync(claim, '');
  return { claim, release: () => removeClaim(claim) };
}

const lockFolder = (machine: Machine, name: string): string => statePath(machine, 'locks', name);

export const isLocked = (machine: Machine, name: string): boolean => pathsIn(lockFolder(machine, name)).some(isAlive);

/**
 * Each contender files a claim under its own name, and holds the lock if no other live claim exists. A name is never
 * used twice, so a dead holder's claim can be removed at once and without a race.
 */
export function tryLock(machine: Machine, name: string): Release | undefined {
  const folder = lockFolder(machine, name);
  fs.mkdirSync(folder, { recursive: true });

  while (!isLocked(machine, name)) {
    const { claim: mine, release } = fileClaim(folder);
    const claims = pathsIn(folder);
    const dead = claims.filter((claim) => claim !== mine && !isAlive(claim));
    dead.forEach(removeClaim);
    // macOS creates a file just before it locks it, and in between another contender may take it for dead.
    if (dead.length === claims.length - 1 && fs.existsSync(mine)) return release;
    // Two claims crossed. Both withdraw, and a random pause lets one of them win.
    release();
    block(Math.random() * 5);
  }
  return undefined;
}

/** Runs `work` under the lock, waiting for a live holder to finish. The lock is not re-entrant. */
export async function withLock<T>(
  machine: Machine,
  name: string,
  work: () => T | Promise<T>,
  patienceMs = 120_000,
): Promise<T> {
  const deadline = performance.now() + patienceMs;
  let release: Release | undefined;
  while (!(release = tryLock(machine, name))) {
    if (performance.now() > deadline) {
      throw new CasebookError('busy', `Another Casebook process is still busy (${name}). Try again when it has ended.`);
    }
    await sleep(25);
  }
  try {
    return await work();
  } finally {
    release();
  }
}
