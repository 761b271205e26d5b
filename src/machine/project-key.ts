import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, readText } from './files';
import { expandShortUrl, realSshHost } from './remote-aliases';

export interface ProjectLocation {
  /** The normalised git remote, else the repository's root or the folder itself. */
  key: string;
  /** The top of the work tree, which a lesson's files are relative to. */
  root: string;
  /** For a linked worktree, the top of its repository. */
  mainRoot?: string;
  /** The key that the remote would give as it is written, if it uses an alias. */
  writtenKey?: string;
}

const LONGEST_REMOTE = 4096;
export const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)/i;
export const DRIVE = /^[a-z]:[\\/]*$/i;

/** One spelling for a folder. Windows paths are recognised on every OS, because a transcript may come from another machine. */
export function folderKey(folder: string): string {
  // The top of a drive keeps its slash, without which it would not look like a folder.
  if (DRIVE.test(folder)) return `${folder.slice(0, 2).toLowerCase()}/`;
  const spelled = WINDOWS_PATH.test(folder) ? folder.replaceAll('\\', '/').toLowerCase() : folder;
  return spelled.normalize('NFC').replace(/(?<=[^/])\/+$/, '');
}

/** Whether a key is a folder, of any system, and not a remote. */
export const isFolderKey = (key: string): boolean => key.startsWith('/') || WINDOWS_PATH.test(key);

/** Ignores case, the kind of slash, and how Git Bash, WSL and Cygwin write a drive. */
export const comparablePath = (name: string): string =>
  folderKey(name.replaceAll('\\', '/'))
    .toLowerCase()
    .replace(/:\/$/, ':')
    .replace(/^(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/|$)/, '$1:');

export const isWithin = (name: string, parent: string): boolean =>
  `${comparablePath(name)}/`.startsWith(comparablePath(parent).replace(/\/?$/, '/'));

/**
 * `git@host:a/b.git` and `https://user:token@host/a/b` both give `host/a/b`. A remote on disk gives undefined. With
 * `userHome`, that user's aliases for git and ssh are resolved.
 */
export function remoteKey(written: string, userHome?: string, repositoryConfig = ''): string | undefined {
  if (written.length > LONGEST_REMOTE || WINDOWS_PATH.test(written)) return undefined;
  // A rule that rewrites a real host leads to a mirror of the same project.
  const isShort = userHome && !/^(?:[a-z+]+:\/\/)?(?:[^/]*@)?[^/:]+\./i.test(written);
  const url = isShort ? expandShortUrl(written, repositoryConfig, userHome) : written;
  const [, host, repository] =
    /^(?!file:)[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/([^?#]+)/i.exec(url) ??
    /^(?:[^/]*@)?([^/:]+):(?!\/\/)\/?(.+)/.exec(url) ??
    [];
  if (!host) return undefined;
  const realHost = userHome && !/^https?:/i.test(url) ? realSshHost(host, userHome) : host;
  return `${realHost}/${repository}`.replace(/(\.git)?\/?$/, '').toLowerCase();
}

function remoteKeysOf(gitConfig: string, userHome?: string): Partial<ProjectLocation> {
  const remotes = [...gitConfig.matchAll(/^[ \t]*\[remote "([^"]+)"\][^[]*?^[ \t]*url\s*=\s*"?([^"\r\n]+)/gm)];
  const url = (remotes.find(([, name]) => name === 'origin') ?? remotes[0])?.[2]?.trim();
  return url ? { key: remoteKey(url, userHome, gitConfig), writtenKey: remoteKey(url) } : {};
}

/** The folder with the repository's config, which all of its worktrees share. Undefined if it cannot be read. */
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

  for (let root = start, below = ''; root !== below; below = root, root = path.dirname(root)) {
    // The top of a Windows drive or share may well be a repository. `/` is not taken for one.
    if (root === '/' || (root === home && root !== start)) break;
    const gitFolder = gitFolderOf(root);
    if (!gitFolder) continue;
    const mainRoot = path.basename(gitFolder) === '.git' ? path.dirname(gitFolder) : gitFolder;
    const config = readText(path.join(gitFolder, 'config')) ?? '';
    const { key = folderKey(mainRoot), writtenKey = key } = remoteKeysOf(config, userHome);
    return { key, root, ...(mainRoot !== root && { mainRoot }), ...(writtenKey !== key && { writtenKey }) };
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
