import fs from 'node:fs';
import path from 'node:path';
import { pathsIn } from '../machine/files';
import { buildId, cachePath, statePath, type Machine } from '../machine/machine';
import { DAY_MS } from '../text/dates';

/** The hook and Obsidian may be of two builds for a while, and must not keep removing each other's index. */
const UNUSED_DAYS = 7;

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
    ...pathsIn(statePath(machine, 'embeddings')).flatMap((model) =>
      pathsIn(model).filter((file) => file.endsWith('.vectors')),
    ),
  ];
}

function isOfOldBuild(file: string): boolean {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return !!stats?.isDirectory() && !file.endsWith(buildId()) && stats.mtimeMs < Date.now() - UNUSED_DAYS * DAY_MS;
}

/** Removes the caches that earlier builds have left. */
export async function removeLeftovers(machine: Machine): Promise<void> {
  const indexes = ['index', 'history'].flatMap((kind) => pathsIn(cachePath(machine, kind)));
  const leftovers = [...oldCaches(machine), ...indexes.filter(isOfOldBuild)];
  // Windows refuses to remove a file that is open. The next day's refresh tries again.
  await Promise.allSettled(leftovers.map((file) => fs.promises.rm(file, { recursive: true, force: true })));
}
