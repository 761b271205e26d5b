import { isExcluded } from '../capture/privacy/exclusions';
import { readOptOuts } from '../capture/privacy/opt-outs';
import type { SourceEntry } from '../ingest/source';
import type { Machine } from '../machine/machine';
import type { VaultFolder } from '../vault/folder';

type Provenance = Pick<SourceEntry, 'project' | 'device' | 'sessionId' | 'cwd'>;
export type IsOptedOut = (entry: Provenance) => boolean;

/**
 * A slice is not sent if its project was excluded after it was captured. `allow` cannot be judged here: it may name a
 * folder inside the project, and a slice keeps only the project's key.
 */
export function withheldBy(machine: Machine): (entry: Provenance) => boolean {
  const excluding = { ...machine, config: { ...machine.config, allow: [] } };
  const verdicts = new Map<string, boolean>();
  return ({ project, device }) => {
    if (project === undefined || device === undefined) return false;
    if (!verdicts.has(project)) verdicts.set(project, isExcluded(excluding, project));
    return verdicts.get(project) === true;
  };
}

/** Whether the user has excluded a source's project, or turned its session off, since it was stored. */
export async function optedOutOf(vaultFolder: VaultFolder): Promise<IsOptedOut> {
  const { machine } = vaultFolder;
  const optOuts = await readOptOuts(vaultFolder);
  const isWithheld = withheldBy(machine);
  return ({ project, sessionId, cwd }) =>
    isWithheld({ project, device: machine.config.device }) ||
    (cwd !== undefined && optOuts.excludes(cwd)) ||
    (sessionId !== undefined && optOuts.isOff(sessionId));
}
