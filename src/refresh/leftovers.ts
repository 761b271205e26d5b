import fs from 'node:fs';
import path from 'node:path';
import { namesIn } from '../machine/files';
import { cachePath, statePath, type Machine } from '../machine/machine';
import { DAY_MS } from '../text/dates';

/** An index that is in use is written every day. The hook and Obsidian may be of two builds for a while. */
const UNUSED_DAYS = 7;

const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => path.join(folder, name));

/** What release 0.1 kept outside `cache/`. Some of it holds the text of lessons. */
function oldCaches(machine: Machine): string[] {
  const within = (folder: string, names: string[]): string[] => names.map((name) => path.join(folder, name));
  return [
    ...within(machine.home, ['compiled', 'index', 'raw-memories.json']),
    ...within(statePath(machine, 'automate'), ['history.jsonl', 'latest.jsonl']),
    ...within(statePath(machine, 'queue'), ['knock', 'untended']),
    ...pathsIn(statePath(machine, 'locks')).filter((lock) => /^(index$|tending-)/.test(path.basename(lock))),
    ...pathsIn(statePath(machine, 'notes')).flatMap((folder) =>
      within(folder, ['cache-1.jsonl', 'census.json', 'pages.json', 'published', 'revision']),
    ),
    ...pathsIn(statePath(machine, 'embeddings')).flatMap((model) => pathsIn(model).filter((file) => file.endsWith('.vectors'))),
  ];
}

const isUnused = (folder: string): boolean =>
  (fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - UNUSED_DAYS * DAY_MS;

/** Removes the caches of earlier builds, and the indexes of vaults that are no longer used. */
export async function removeLeftovers(machine: Machine): Promise<void> {
  const leftovers = [...oldCaches(machine), ...pathsIn(cachePath(machine, 'index')).filter(isUnused)];
  // Windows refuses to remove a file that is open. The next day's refresh tries again.
  await Promise.allSettled(leftovers.map((file) => fs.promises.rm(file, { recursive: true, force: true })));
}
