import { openCache } from '../../history/cache';
import type { Meeting } from '../../history/meetings';
import type { ProjectHistory } from '../../history/recurrences';
import { optedOutOf, type IsOptedOut } from '../../history/withheld';
import type { Source, SourceEntry } from '../../ingest/source';
import { readProjects, sameProject, type Projects } from '../../notes/projects';
import type { VaultFolder } from '../../vault/folder';
import type { SourceRecords } from '../queue/history';
import { finishOf } from '../queue/plan';

interface Opened {
  cache: ProjectHistory['cache'];
  projects: Projects;
  isOptedOut: IsOptedOut;
}

/**
 * For one pass over the queue: the sources that a request about another may quote. They are of its own project, and
 * this device has finished them, so nothing is sent that waits for the user's go-ahead or is another payer's.
 */
export function earlierSources(
  vaultFolder: VaultFolder,
  sources: SourceEntry[],
  history: SourceRecords,
): (source: Source) => Promise<ProjectHistory | undefined> {
  const { device } = vaultFolder.machine.config;
  async function open(): Promise<Opened> {
    const cache = await openCache<Meeting[]>(vaultFolder.machine, 'meetings');
    cache.keepOnly(sources.map(({ hash }) => hash));
    return { cache, projects: readProjects(vaultFolder), isOptedOut: await optedOutOf(vaultFolder) };
  }
  let opened: Promise<Opened> | undefined;

  return async ({ project }) => {
    if (project === undefined) return undefined;
    const { cache, projects, isOptedOut } = await (opened ??= open());
    function isEarlier(entry: SourceEntry): boolean {
      const finished = finishOf(entry, history);
      const isFinishedHere = finished?.device === device && finished.skipped !== 'ownRun';
      return isFinishedHere && sameProject(projects, entry.project, project) && !isOptedOut(entry);
    }
    return { vaultFolder, project, cache, sources: sources.filter(isEarlier) };
  };
}
