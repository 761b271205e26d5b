// Runs at every session start, so it reads only the first lines of the newest slices, and parses no YAML.
import fs from 'node:fs';
import { changedAt, listPending, type Pending } from '../capture/pending';
import { mayCapture } from '../capture/privacy/consent';
import { isExcluded } from '../capture/privacy/exclusions';
import { sizeOf } from '../capture/privacy/session-marks';
import { ifPresent, namesIn } from '../machine/files';
import type { Machine } from '../machine/machine';
import { locateProject, type ProjectLocation } from '../machine/project-key';
import { DAY_MS, localDay } from '../text/dates';
import { absolute, type VaultFolder } from '../vault/folder';

/** Long enough for a weekend or a week away. */
const RECENT_DAYS = 10;
const MOST_SLICES = 60;
const HEAD_BYTES = 2048;

function projectOf(file: string): string | undefined {
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = fs.openSync(file, 'r');
  try {
    return /^project: (["']?)(.*?)\1\r?$/m.exec(head.toString('utf8', 0, fs.readSync(descriptor, head)))?.[2];
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A project's sessions that may not be in the vault yet. One that crashed looks like one that is still open. */
export const uncutSessions = (machine: Machine, key: string, except?: string): Pending[] =>
  listPending(machine).filter(
    (pending) =>
      pending.sessionId !== except &&
      sizeOf(pending.transcript) > 0 &&
      locateProject(pending.cwd, machine.userHome).key === key &&
      mayCapture(machine, pending),
  );

function lastSliceDay(vaultFolder: VaultFolder, key: string): string | undefined {
  let read = 0;
  for (let age = 0; age <= RECENT_DAYS; age++) {
    const day = localDay(new Date(Date.now() - age * DAY_MS));
    const folder = absolute(vaultFolder, `raw/${day}`);
    for (const name of namesIn(folder)
      .filter((one) => one.endsWith('.md'))
      .sort()
      .reverse()) {
      if (read++ === MOST_SLICES) return undefined;
      if (ifPresent(() => projectOf(`${folder}/${name}`)) === key) return day;
    }
  }
  return undefined;
}

/** It quotes nothing, because text at the start carries system authority. Undefined without a recent session. */
export function lastSessionLine(
  vaultFolder: VaultFolder,
  { key, root }: ProjectLocation,
  session: string,
): string | undefined {
  if (isExcluded(vaultFolder.machine, root)) return undefined;
  const uncut = uncutSessions(vaultFolder.machine, key, session).map((one) => localDay(new Date(changedAt(one))));
  const day = [...uncut, lastSliceDay(vaultFolder, key) ?? ''].sort().at(-1);
  if (!day) return undefined;
  return `This project's last session was on ${day}. To continue it or recall earlier work, call Casebook's \`history\` tool.`;
}
