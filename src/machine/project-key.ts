import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, readText } from './files';

export interface ProjectLocation {
  /** The normalised git remote, else the repository's root or the folder itself. */
  key: string;
  /** The top of the work tree, which a lesson's files are relative to. */
  root: string;
}

const LONGEST_REMOTE = 4096;
export const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)/i;

/** One spelling for a folder. Windows paths are recognised on every OS, because transcripts travel. */
export function folderKey(folder: string): string {
  const spelled = WINDOWS_PATH.test(folder) ? folder.replaceAll('\\', '/').toLowerCase() : folder;
  return spelled.normalize('NFC').replace(/(?<=[^/])\/+$/, '');
}

/** `git@host:a/b.git` and `https://user:token@host/a/b` both give `host/a/b`. A remote on disk gives undefined. */
export function remoteKey(url: string): string | undefined {
  if (url.length > LONGEST_REMOTE || WINDOWS_PATH.test(url)) return undefined;
  const parts =
    /^(?!file:)[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/([^?#]+)/i.exec(url) ??
    /^(?:[^/]*@)?([^/:]+):(?!\/\/)\/?(.+)/.exec(url);
  return parts ? `${parts[1]}/${parts[2]}`.replace(/(\.git)?\/?$/, '').toLowerCase() : undefined;
}

function remoteOf(gitConfig: string): string | undefined {
  const remotes = [...gitConfig.matchAll(/^[ \t]*\[remote "([^"]+)"\][^[]*?^[ \t]*url\s*=\s*"?([^"\r\n]+)/gm)];
  const url = (remotes.find(([, name]) => name === 'origin') ?? remotes[0])?.[2];
  return url && remoteKey(url.trim());
}

/** The folder with the repository's config, which all of its worktrees share. A folder that is closed to us has none. */
export function gitFolderOf(root: string): string | undefined {
  const dotGit = path.join(root, '.git');
  if (!fs.existsSync(dotGit)) return undefined;
  if (!fs.statSync(dotGit).isFile()) return dotGit;
  const linked = path.resolve(root, (readText(dotGit) ?? '').replace(/^gitdir:/, '').trim());
  return path.resolve(linked, readText(path.join(linked, 'commondir'))?.trim() ?? '.');
}

/** Reads git's files instead of starting git, which would cost more than the rest of a hook. */
function locateOnDisk(folder: string, userHome?: string): ProjectLocation {
  const start = fs.realpathSync.native(folder);
  // A home folder kept in git, for its dotfiles, does not make one project of everything below it.
  const home = userHome && ifPresent(() => fs.realpathSync.native(userHome));

  for (let root = start; root !== path.dirname(root) && (root === start || root !== home); root = path.dirname(root)) {
    const gitFolder = gitFolderOf(root);
    if (!gitFolder) continue;
    const mainRoot = path.basename(gitFolder) === '.git' ? path.dirname(gitFolder) : gitFolder;
    return { key: remoteOf(readText(path.join(gitFolder, 'config')) ?? '') ?? folderKey(mainRoot), root };
  }
  return { key: folderKey(start), root: start };
}

/** A transcript may name a folder that is gone, closed to this process or on another machine. Its path is then its key. */
export function locateProject(folder: string, userHome?: string): ProjectLocation {
  try {
    return locateOnDisk(folder, userHome);
  } catch {
    return { key: folderKey(folder), root: folder };
  }
}
