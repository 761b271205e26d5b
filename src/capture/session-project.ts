import fs from 'node:fs';
import { locatePastFolder, pastProjectKey } from '../machine/known-folders';
import type { Machine } from '../machine/machine';
import { gitFolderOf, isWithin, WINDOWS_PATH } from '../machine/project-key';

/** The key of the project that a session begun in `root` is working on while it is in `cwd`. */
export function projectAt(machine: Machine, root: string, cwd: string): string | undefined {
  if (!cwd) return undefined;
  const here = locatePastFolder(machine, cwd);
  const isOwnRepository = here && (gitFolderOf(here.root) ?? !fs.existsSync(here.root));
  return pastProjectKey(machine, isWithin(cwd, root) && !isOwnRepository ? root : cwd);
}

/** A transcript may have been written on another machine, which then shows only in its paths. */
export function osAt(folder: string): string | undefined {
  if (fs.existsSync(folder)) return process.platform;
  if (WINDOWS_PATH.test(folder)) return 'win32';
  if (/^\/(?:Users|Volumes|private)\//.test(folder)) return 'darwin';
  return /^\/(?:home|root|mnt|workspaces?)(?:\/|$)/.test(folder) ? 'linux' : undefined;
}
