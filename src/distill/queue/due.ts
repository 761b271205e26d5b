// One small file tells the start hook whether a runner would find work.
import fs from 'node:fs';
import { readJson, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';

/** No retry or pause waits longer. */
export const LONGEST_WAIT_MS = 60 * 60_000;

const dueFile = (machine: Machine): string => statePath(machine, 'queue', 'due.json');

/** `at` is when the queue next has work that nobody needs to ask for; `Infinity` for never. */
export function setQueueDue(machine: Machine, at: number): void {
  if (at === Infinity) fs.rmSync(dueFile(machine), { force: true });
  else writeJson(dueFile(machine), at);
}

/** A time too far ahead was set by a clock that has since been put back. */
export function isQueueDue(machine: Machine): boolean {
  const wait = (readJson<number>(dueFile(machine)) ?? NaN) - Date.now();
  return wait <= 0 || wait > LONGEST_WAIT_MS;
}
