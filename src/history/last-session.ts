// Runs at every session start, so it reads only the first lines of the newest slices, and parses no YAML.
import fs from 'node:fs';
import { duePending } from '../capture/pending';
import { isExcluded } from '../capture/privacy/exclusions';
import { ifPresent, namesIn } from '../machine/files';
import { isWithin, type ProjectLocation } from '../machine/project-key';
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

function lastSessionDay(vaultFolder: VaultFolder, { key, root }: ProjectLocation): string | undefined {
  const ended = duePending(vaultFolder.machine).filter(({ cwd, size }) => size > 0 && isWithin(cwd, root));
  if (ended.length > 0) return localDay(new Date(Math.max(...ended.map(({ markedAt }) => Date.parse(markedAt)))));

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
export function lastSessionLine(vaultFolder: VaultFolder, project: ProjectLocation): string | undefined {
  if (isExcluded(vaultFolder.machine, project.root)) return undefined;
  const day = lastSessionDay(vaultFolder, project);
  return (
    day &&
    `This project's last session was on ${day}. To continue it or recall earlier work, call Casebook's \`history\` tool.`
  );
}
