import fs from 'node:fs';
import type { Machine } from '../machine/machine';
import { gitFolderOf, locateProject, WINDOWS_PATH, type ProjectLocation } from '../machine/project-key';
import { isWithin } from './privacy/exclusions';

/** Claude Code removes the worktrees that it makes here, often before the session is captured. */
const OWN_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*/;

/** The key of the project that a session begun in `root` is working on while it is in `cwd`. */
export function projectAt({ userHome }: Machine, root: string, cwd: string): string | undefined {
  const locate = (folder: string): ProjectLocation => locateProject(folder.replace(OWN_WORKTREE, ''), userHome);
  if (!cwd) return undefined;
  const here = locate(cwd);
  return isWithin(cwd, root) && !gitFolderOf(here.root) ? locate(root).key : here.key;
}

/** A transcript may have been written on another machine, which then shows only in its paths. */
export function osAt(folder: string): string | undefined {
  if (fs.existsSync(folder)) return process.platform;
  if (WINDOWS_PATH.test(folder)) return 'win32';
  if (/^\/(?:Users|Volumes|private)\//.test(folder)) return 'darwin';
  return /^\/(?:home|root|mnt|workspaces?)(?:\/|$)/.test(folder) ? 'linux' : undefined;
}
