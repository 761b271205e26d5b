import fs from 'node:fs';
import { ifPresent } from '../../machine/files';
import type { Machine } from '../../machine/machine';
import { pacer } from '../../machine/pace';
import type { FileEntry } from '../../vault/listing';
import { FORMATS } from './formats';

/**
 * Every session that a connected agent has kept, newest first. Subagents' transcripts are read through their sessions.
 * With `begunAfter`, only the folders in which a session may have begun after that time are looked at.
 */
export async function listTranscripts(machine: Machine, begunAfter = 0): Promise<FileEntry[]> {
  const times = new Map<string, number>();
  function isWanted(folder: string): boolean {
    if (!times.has(folder)) times.set(folder, ifPresent(() => fs.statSync(folder).mtimeMs) ?? 0);
    return times.get(folder)! >= begunAfter;
  }
  const pace = pacer();
  const files: FileEntry[] = [];
  for (const format of FORMATS) {
    for (const path of format.list(machine, isWanted)) {
      const stats = ifPresent(() => fs.statSync(path));
      if (stats?.isFile()) files.push({ path, size: stats.size, modified: stats.mtimeMs });
      await pace();
    }
  }
  return files.sort((a, b) => b.modified - a.modified);
}
