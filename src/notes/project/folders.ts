import fs from 'node:fs';
import path from 'node:path';
import { readJson, writeJson } from '../../machine/files';
import { knownFolders } from '../../machine/known-folders';
import { statePath, type Machine } from '../../machine/machine';
import { pacer } from '../../machine/pace';
import { folderKey, locateProject, type ProjectLocation } from '../../machine/project-key';
import type { VaultFolder } from '../../vault/folder';

const RUNNER_PATIENCE_MS = 120_000;

/** A folder is known by its inode and its time of birth, so another repository cloned to the same place is a new one. */
function recordOf(machine: Machine, root: string): { file: string; hasBirth: boolean } | undefined {
  if (!fs.existsSync(root)) return undefined;
  const stats = fs.statSync(root, { bigint: true });
  return {
    file: statePath(machine, 'folders', `${stats.ino}-${stats.birthtimeNs}.json`),
    hasBirth: stats.birthtimeNs > 0,
  };
}

/** Keeps a folder's lessons when its key changes, by a rename, a new remote or an alias. Returns whether a hub was changed. */
export async function noticeFolder(
  vaultFolder: VaultFolder,
  place: ProjectLocation,
  patienceMs?: number,
): Promise<boolean> {
  const { key, root, writtenKey } = place;
  const record = recordOf(vaultFolder.machine, root);
  if (!record) return false;
  const before = readJson<ProjectLocation>(record.file);
  if (before?.key === key && before.root === root) return false;

  // Where the file system keeps no time of birth, a reused inode cannot be told from a moved folder.
  const isRekeyed = before !== undefined && before.key !== key && (record.hasBirth || before.root === root);
  const oldKey = isRekeyed ? before.key : undefined;
  const changed =
    !!(oldKey ?? writtenKey) && (await (await import('./rekey')).rekey(vaultFolder, place, oldKey, patienceMs));
  writeJson(record.file, place);
  return changed;
}

/** Call before distilling: a session that gave its folder a remote must not found a second project with its lessons. */
export async function noticeKnownFolders(vaultFolder: VaultFolder): Promise<void> {
  const { machine } = vaultFolder;
  const pace = pacer();
  for (const { root } of knownFolders(machine)) {
    const now = locateProject(root, machine.userHome);
    // A folder that is gone or closed to this process has its path as its key, which says nothing.
    if (now.root === root && now.key !== folderKey(root)) await noticeFolder(vaultFolder, now, RUNNER_PATIENCE_MS);
    await pace();
  }
}

/** For a project without a remote that is first met in an import, and not in a session. */
export function knowFolderOf(machine: Machine, key: string): void {
  const place = path.isAbsolute(key) ? locateProject(key, machine.userHome) : undefined;
  const record = place?.key === key ? recordOf(machine, place.root) : undefined;
  if (record && !fs.existsSync(record.file)) writeJson(record.file, place);
}
