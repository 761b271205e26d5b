// A command that fails in one package of a repository may work in the next, so a guard knows where its command failed.
import fs from 'node:fs';
import path from 'node:path';
import { namesIn } from '../../machine/files';
import { isWithin, locateProject, WINDOWS_PATH, type ProjectLocation } from '../../machine/project-key';
import type { Invocation } from './shell-words';

const OUTSIDE = '..';
const MANIFEST =
  /^(?:package\.json|deno\.jsonc?|go\.mod|Cargo\.toml|pyproject\.toml|setup\.py|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|Makefile|.*\.[cf]sproj)$/;

export const isOutside = (folder: string): boolean => folder === OUTSIDE || folder.startsWith(`${OUTSIDE}/`);

/** An absolute folder relative to the project's root, in whichever of its checkouts it is. */
export function inProject(absolute: string, project: ProjectLocation): string {
  // Git Bash spells `D:\work` as `/d/work`.
  const spelled = WINDOWS_PATH.test(project.root) ? absolute.replace(/^\/([a-z])(?=\/|$)/i, '$1:') : absolute;
  const folder = fs.existsSync(spelled) ? fs.realpathSync.native(spelled) : spelled;
  const checkout = locateProject(folder);
  const root = checkout.key === project.key ? checkout.root : project.root;
  return isWithin(folder, root) ? path.posix.join('.', folder.slice(root.length).replaceAll('\\', '/'), '.') : OUTSIDE;
}

/** Where a command runs, if its line starts in `start`. Both are relative to the root. Undefined if the line does not tell. */
export function folderOf({ after }: Invocation, start: string, project: ProjectLocation): string | undefined {
  let folder: string | undefined = start;
  for (const next of after) {
    if (next.startsWith('/') || WINDOWS_PATH.test(next)) folder = inProject(next, project);
    else folder = next === '-' || folder === undefined ? undefined : path.posix.join(folder, next, '.');
  }
  return folder;
}

/** Whether `folder` is `failedIn` or lies below it, with no package of its own in between. */
export function isSamePackage(folder: string, failedIn: string, root: string): boolean {
  const top = path.posix.join('.', failedIn.replaceAll('\\', '/'), '.').toLowerCase();
  for (let at = folder; at.toLowerCase() !== top; at = path.posix.dirname(at)) {
    if (at === '.' || isOutside(at)) return false;
    if (namesIn(path.join(root, at)).some((name) => MANIFEST.test(name))) return false;
  }
  return true;
}
