import fs from 'node:fs';
import { ifPresent, namesIn, readJson, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import type { ProjectLocation } from '../../machine/project-key';
import type { Book } from '../../vault/book';

/** The folders in which this machine has seen sessions start, as they were then. */
export const knownFolders = (machine: Machine): ProjectLocation[] =>
  namesIn(statePath(machine, 'folders')).flatMap(
    (name) => readJson<ProjectLocation>(statePath(machine, 'folders', name)) ?? [],
  );

/**
 * Keeps a folder's lessons when its key changes, by a rename or a new remote. A folder is known by its inode and its
 * time of birth, so another repository cloned to the same place inherits nothing. Returns whether a hub was changed.
 */
export async function noticeFolder(book: Book, { key, root }: ProjectLocation): Promise<boolean> {
  const stats = ifPresent(() => fs.statSync(root, { bigint: true }));
  if (!stats) return false;
  const file = statePath(book.machine, 'folders', `${stats.ino}-${stats.birthtimeNs}.json`);
  const before = readJson<ProjectLocation>(file);
  if (before?.key === key && before.root === root) return false;

  // Where the file system keeps no time of birth, a reused inode cannot be told from a moved folder.
  const isRekeyed = before !== undefined && before.key !== key && (stats.birthtimeNs > 0 || before.root === root);
  const changed = isRekeyed && (await (await import('./rekey')).rekey(book, before.key, key));
  writeJson(file, { key, root });
  return changed;
}
