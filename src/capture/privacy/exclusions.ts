import fs from 'node:fs';
import path from 'node:path';
import { locatePastFolder } from '../../machine/known-folders';
import { expandHome, type Machine } from '../../machine/machine';
import { comparablePath, isFolderKey, isWithin, locateProject, remoteKey } from '../../machine/project-key';
import { listEntries } from '../../machine/settings';

const realFolder = (folder: string): string => (fs.existsSync(folder) ? fs.realpathSync.native(folder) : folder);

/** The list is read as if it had just been typed: `config.json` may have been edited, or written by release 0.1. */
function entriesOf(machine: Machine, stored: string[]): string[] {
  // A list is typed with commas between its entries, so an unquoted `~/Acme, Inc` has been stored as two.
  const rejoined = stored.flatMap((entry, at) => {
    const next = stored[at + 1];
    return next === undefined || /^[~/]/.test(next) ? [] : [`${entry}, ${next}`, `${entry},${next}`];
  });
  return [...stored, ...stored.flatMap(listEntries), ...rejoined].map((entry) =>
    expandHome(machine, entry).replace(/[\\/]\*+$/, ''),
  );
}

/** An entry is a folder, a key or a remote's address. A repository's folder also stands for its worktrees and clones. */
function namesOfEntry({ userHome }: Machine, entry: string): string[] {
  if (!path.isAbsolute(entry))
    return [remoteKey(entry) ?? entry.replace(/\.git$/, ''), remoteKey(entry, userHome) ?? entry];
  const { key, root } = locateProject(entry, userHome);
  return root === realFolder(entry) ? [entry, root, key] : [entry, realFolder(entry)];
}

/** What is known of the folder's project, also if the folder is a worktree or is gone. */
function projectNames(machine: Machine, folder: string): string[] {
  const { key = folder, root, mainRoot, writtenKey } = (isFolderKey(folder) && locatePastFolder(machine, folder)) || {};
  return [key, root, mainRoot, writtenKey].flatMap((name) => name ?? []);
}

/** Whether one of the entries names the folder, or something above it. */
export function isListed(machine: Machine, folder: string, entries: string[]): boolean {
  if (!folder || entries.length === 0) return false;
  const names = [folder, realFolder(folder), ...projectNames(machine, folder)];
  const parents = entriesOf(machine, entries).flatMap((entry) => namesOfEntry(machine, entry));
  return parents.some((parent) => names.some((name) => isWithin(name, parent)));
}

/** `app` or `acme/app` is too vague to allow a project, but whoever excludes it means every project of or below that name. */
function isNamed(machine: Machine, folder: string, entries: string[]): boolean {
  if (!folder || entries.length === 0) return false;
  const enclosed = (name: string): string => `/${comparablePath(name)}/`;
  const names = projectNames(machine, folder).map(enclosed);
  return entriesOf(machine, entries).some((entry) => names.some((name) => name.includes(enclosed(entry))));
}

/** By the `exclude` and `allow` settings. */
export function isExcluded(machine: Machine, folder: string): boolean {
  const { exclude, allow } = machine.config;
  if (isListed(machine, folder, exclude) || isNamed(machine, folder, exclude)) return true;
  return allow.length > 0 && !isListed(machine, folder, allow);
}

/**
 * A folder that is gone and cannot be placed may have been a clone or a worktree of an excluded project. Only an entry
 * that is a folder of some other machine is judged by its path alone.
 */
export function mayBeExcluded(machine: Machine, folder: string): boolean {
  const entries = entriesOf(machine, machine.config.exclude);
  const couldCover = entries.some((entry) => !isFolderKey(entry) || fs.existsSync(entry));
  return couldCover && folder !== '' && !locatePastFolder(machine, folder);
}
