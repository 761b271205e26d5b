import { setTimeout as sleep } from 'node:timers/promises';
import type { App, PaneType } from 'obsidian';
import { CasebookError } from '../../text/errors';
import { t } from '../strings';
import { inVault } from './paths';

const LAG_STEP_MS = 100;
const LAG_STEPS = 30;

/** Opens a file of Casebook's folder. One that has just been written may not be in Obsidian's list yet. */
export async function openFile(
  { vault, workspace }: App,
  file: string,
  where: PaneType | boolean = false,
  line?: number,
): Promise<void> {
  const path = inVault(file);
  for (let step = 0; step < LAG_STEPS; step++) {
    const listed = vault.getFileByPath(path);
    if (listed) return workspace.getLeaf(where).openFile(listed, line === undefined ? undefined : { eState: { line } });
    if (!(await vault.adapter.exists(path))) break;
    await sleep(LAG_STEP_MS);
  }
  throw new CasebookError('not-listed', t.notListed(path));
}
