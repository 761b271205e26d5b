import fs from 'node:fs';
import type { RunReport } from '../distill/runner/options';
import { setTimeout as sleep } from 'node:timers/promises';
import { readText, writeAtomically } from '../machine/files';
import { isDisabled, type Machine } from '../machine/machine';
import { listProblems } from '../machine/problems';
import { notesState } from '../notes/note-cache';
import { storedStamp } from '../refresh/stamp';
import type { VaultFolder } from '../vault/folder';

/** A burst of changes becomes one commit, and a note that is taken back at once never enters git's history. */
const SETTLE_MS = 3000;

const stampFile = (vaultFolder: VaultFolder): string => notesState(vaultFolder, 'synced');

const isSyncOn = ({ config, env }: Machine): boolean => Boolean(config.remote) && !isDisabled(env);

/** Whether sync is on, and a refresh has seen a change since sync was last tried. */
export const hasUnsyncedChanges = (vaultFolder: VaultFolder): boolean =>
  isSyncOn(vaultFolder.machine) && readText(stampFile(vaultFolder)) !== (storedStamp(vaultFolder) ?? '');

/** Whether a run of the queue is followed by a sync. A runner that found another at work leaves it to that one. */
export function isSyncDueAfter(vaultFolder: VaultFolder, report: RunReport, isAsked: boolean): boolean {
  if (!isSyncOn(vaultFolder.machine) || report.busy || report.stopped?.reason === 'cancelled') return false;
  const hasFailed = listProblems(vaultFolder.machine).some(({ area }) => area === 'sync');
  return isAsked || hasFailed || report.outcomes.length > 0 || hasUnsyncedChanges(vaultFolder);
}

export const rememberSyncedStamp = (vaultFolder: VaultFolder): void =>
  writeAtomically(stampFile(vaultFolder), storedStamp(vaultFolder) ?? '');

/** For a change that alters no file. */
export const forgetSyncedStamp = (vaultFolder: VaultFolder): void => fs.rmSync(stampFile(vaultFolder), { force: true });

export async function changesSettled(vaultFolder: VaultFolder): Promise<void> {
  let stamp: string | undefined;
  do {
    stamp = storedStamp(vaultFolder);
    await sleep(SETTLE_MS);
  } while (stamp !== storedStamp(vaultFolder));
}
