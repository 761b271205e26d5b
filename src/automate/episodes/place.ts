import path from 'node:path';
import type { OptOuts } from '../../capture/privacy/opt-outs';
import { projectAt } from '../../capture/session-project';
import { gitFolderOf, locateProject } from '../../machine/project-key';
import { readProjects } from '../../notes/projects';
import type { VaultFolder } from '../../vault/folder';
import type { Episode, StoredEpisode } from './episode';

/** Undefined for an episode that the user has opted out of since it was stored. */
export type Placer = (episode: StoredEpisode, source: string) => Episode | undefined;

/** Projects are looked up at each analysis, because a folder can be linked, merged or protected at any time. */
export function episodePlacer(vaultFolder: VaultFolder, optOuts: OptOuts): Placer {
  const { machine } = vaultFolder;
  const projects = readProjects(vaultFolder);
  const located = new Map<string, Episode['project']>();
  const refused = new Map<string, boolean>();

  function locate(start: string, cwd: string): Episode['project'] {
    const key = projectAt(machine, start, cwd) ?? '';
    const hub = projects.find(key);
    // Files belong in the main checkout, and not in a worktree that is about to be removed.
    const { root } = locateProject(cwd, machine.userHome);
    const git = gitFolderOf(root);
    const home = git
      ? path.basename(git) === '.git'
        ? path.dirname(git)
        : root
      : locateProject(start, machine.userHome).root;
    return { key: hub?.keys[0] ?? key, root: home, confidential: hub?.confidential ?? false };
  }

  return (episode, source) => {
    const { session, cwd, root = cwd } = episode;
    const [visit, place] = [`${session}\n${root}`, `${root}\n${cwd}`];
    if (!refused.has(visit)) refused.set(visit, optOuts.refusal({ sessionId: session, cwd: root }) !== undefined);
    if (!cwd || refused.get(visit) || optOuts.excludes(cwd)) return undefined;
    const project = located.get(place) ?? locate(root, cwd);
    located.set(place, project);
    return { ...episode, source, project };
  };
}
