import fs from 'node:fs';
import path from 'node:path';
import { namesIn, readJson } from './files';
import { statePath, type Machine } from './machine';
import { folderKey, gitFolderOf, isWithin, locateProject, type ProjectLocation } from './project-key';

/** Claude Code removes the worktrees that it makes here, often before the session is captured. */
const OWN_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*/;

/** The folders in which this machine has seen sessions start, as they were then. */
export const knownFolders = (machine: Machine): ProjectLocation[] =>
  namesIn(statePath(machine, 'folders')).flatMap(
    (name) => readJson<ProjectLocation>(statePath(machine, 'folders', name)) ?? [],
  );

function enclosingRepository({ userHome }: Machine, gone: string): ProjectLocation | undefined {
  if (!path.isAbsolute(gone)) return undefined;
  let folder = gone;
  while (!fs.existsSync(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
  const place = locateProject(folder, userHome);
  return folder !== userHome && gitFolderOf(place.root) ? place : undefined;
}

/** The project of a folder that a past session worked in. Undefined if it is gone, and nothing shows whose it was. */
export function locatePastFolder(machine: Machine, named: string): ProjectLocation | undefined {
  const folder = named.replace(OWN_WORKTREE, '');
  if (fs.existsSync(folder)) return locateProject(folder, machine.userHome);
  const [nearest, ...others] = knownFolders(machine)
    // A plain folder, such as the home, says nothing about the repositories that were below it.
    .filter(({ key, root }) => isWithin(folder, root) && (key !== folderKey(root) || isWithin(root, folder)))
    .filter(({ root }) => !fs.existsSync(root))
    .sort((a, b) => b.root.length - a.root.length);
  if (!nearest) return enclosingRepository(machine, folder);
  const wasReused = others.some(({ key, root }) => root === nearest.root && key !== nearest.key);
  return wasReused ? undefined : nearest;
}

/** A folder that cannot be placed has its path as its key. */
export const pastProjectKey = (machine: Machine, folder: string): string =>
  locatePastFolder(machine, folder)?.key ?? folderKey(folder.replace(OWN_WORKTREE, ''));
