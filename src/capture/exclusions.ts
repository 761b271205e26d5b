import fs from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../machine/files';
import type { Machine } from '../machine/machine';
import { folderKey, locateProject, remoteKey } from '../machine/project-key';

const spelling = (name: string): string => folderKey(name).toLowerCase();

export const isWithin = (name: string, parent: string): boolean =>
  `${spelling(name)}/`.startsWith(spelling(parent).replace(/\/?$/, '/'));

const realFolder = (folder: string): string => ifPresent(() => fs.realpathSync.native(folder)) ?? folder;

/** An entry is a folder, a key or a remote's address. A repository's folder also stands for its worktrees and clones. */
function namesOf({ userHome }: Machine, entry: string): string[] {
  const name = entry.replace(/^~(?=$|[\\/])/, () => userHome).replace(/[\\/]\*+$/, '');
  if (!path.isAbsolute(name)) return [remoteKey(name) ?? name.replace(/\.git$/, '')];
  const { key, root } = locateProject(name, userHome);
  return root === realFolder(name) ? [name, root, key] : [name, realFolder(name)];
}

/** By the `exclude` and `allow` settings. An entry also covers everything below it. */
export function isExcluded(machine: Machine, folder: string): boolean {
  const { exclude, allow } = machine.config;
  if (exclude.length + allow.length === 0) return false;
  const names = folder ? [folder, realFolder(folder), locateProject(folder, machine.userHome).key] : [];
  const covers = (entry: string): boolean =>
    namesOf(machine, entry).some((parent) => names.some((name) => isWithin(name, parent)));
  // A bare name is too vague to allow a project, but whoever excludes one means every folder of that name.
  const isPartOfName = (entry: string): boolean =>
    names.some((name) => spelling(name).split('/').includes(spelling(entry)));
  return exclude.some((entry) => covers(entry) || isPartOfName(entry)) || (allow.length > 0 && !allow.some(covers));
}
