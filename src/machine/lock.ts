import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CasebookError, codeOf } from '../text/errors';
import { namesIn } from './files';
import { statePath, type Machine } from './machine';
import { spin } from './spin';

export type Release = () => void;

/** A claim from before the last boot is dead, even if a new process has been given the same id. */
const UPTIME_SLACK_S = 5;

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Linux gives a process's state and start time, which tell the holder from a zombie or a reused id. */
function birthOf(pid: number): string {
  if (process.platform !== 'linux') return '0';
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? 'zombie' : (fields[19] ?? '0');
  } catch {
    return '0';
  }
}

function isAlive(claim: string): boolean {
  const [pid, birth, uptime] = claim.split('-');
  return Number(uptime) <= os.uptime() + UPTIME_SLACK_S && isRunning(Number(pid)) && birthOf(Number(pid)) === birth;
}

const lockFolder = (machine: Machine, name: string): string => statePath(machine, 'locks', name);

export const isLocked = (machine: Machine, name: string): boolean => namesIn(lockFolder(machine, name)).some(isAlive);

/**
 * Each contender files a claim under its own name, and holds the lock if no other live claim exists. Nobody ever
 * removes a name that a live process could be using, so a dead holder is replaced at once and without a race.
 */
export function tryLock(machine: Machine, name: string): Release | undefined {
  const folder = lockFolder(machine, name);
  const mine = [process.pid, birthOf(process.pid), Math.floor(os.uptime()), Math.random().toString(36).slice(2)].join(
    '-',
  );
  const remove = (claim: string): void => fs.rmSync(path.join(folder, claim), { force: true });
  fs.mkdirSync(folder, { recursive: true });

  while (!isLocked(machine, name)) {
    fs.writeFileSync(path.join(folder, mine), '');
    const others = namesIn(folder).filter((claim) => claim !== mine);
    const dead = others.filter((claim) => !isAlive(claim));
    dead.forEach(remove);
    if (dead.length === others.length) return () => remove(mine);
    // Two claims crossed. Both withdraw, and a random pause lets one of them win.
    remove(mine);
    spin(Math.random() * 5);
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
