import fs from 'node:fs';
import path from 'node:path';
import { expandHome, type Machine } from '../../machine/machine';
import { folderKey, locateProject, remoteKey } from '../../machine/project-key';

const spelling = (name: string): string => folderKey(name).toLowerCase();

export const isWithin = (name: string, parent: string): boolean =>
  `${spelling(name)}/`.startsWith(spelling(parent).replace(/\/?$/, '/'));

const realFolder = (folder: string): string => (fs.existsSync(folder) ? fs.realpathSync.native(folder) : folder);

/** An entry is a folder, a key or a remote's address. A repository's folder also stands for its worktrees and clones. */
function namesOf({ userHome }: Machine, entry: string): string[] {
  const name = expandHome({ userHome }, entry).replace(/[\\/]\*+$/, '');
  if (!path.isAbsolute(name)) return [remoteKey(name) ?? name.replace(/\.git$/, '')];
  const { key, root } = locateProject(name, userHome);
  return root === realFolder(name) ? [name, root, key] : [name, realFolder(name)];
}

/** A list is typed with commas between its entries, so `~/Acme, Inc` has been stored as two. */
const withCommas = (entries: string[]): string[] =>
  entries.flatMap((entry, at) => {
    const next = entries[at + 1];
    return next === undefined || /^[~/]/.test(next) ? entry : [entry, `${entry}, ${next}`, `${entry},${next}`];
  });

/** Whether one of the entries names the folder, or something above it. */
export function isListed(machine: Machine, folder: string, entries: string[]): boolean {
  if (!folder || entries.length === 0) return false;
  const names = [folder, realFolder(folder), locateProject(folder, machine.userHome).key];
  const parents = withCommas(entries).flatMap((entry) => namesOf(machine, entry));
  return parents.some((parent) => names.some((name) => isWithin(name, parent)));
}

/** `app` or `acme/app` is too vague to allow a project, but whoever excludes it means every project of or below that name. */
function isNamed({ userHome }: Machine, folder: string, entries: string[]): boolean {
  if (!folder || entries.length === 0) return false;
  const { key, root } = locateProject(folder, userHome);
  const enclosed = (name: string): string => `/${spelling(name.replaceAll('\\', '/'))}/`;
  return withCommas(entries).some((entry) => [key, root].some((name) => enclosed(name).includes(enclosed(entry))));
}

/** By the `exclude` and `allow` settings. */
export function isExcluded(machine: Machine, folder: string): boolean {
  const { exclude, allow } = machine.config;
  if (isListed(machine, folder, exclude) || isNamed(machine, folder, exclude)) return true;
  return allow.length > 0 && !isListed(machine, folder, allow);
}
