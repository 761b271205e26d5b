import { InvalidArgumentError, type Command } from 'commander';
import { openMachine } from '../machine/machine';
import { noticeFolder } from '../notes/project/folders';
import type { Refresher } from '../recall/find-lessons';
import type { Lookup } from '../recall/lookup';
import { placeOf } from '../recall/place';
import { isRefreshed } from '../refresh/stamp';
import { messageOf } from '../text/errors';
import { openWritableVaultFolder, type WritableVaultFolder } from '../vault/writer';
import { warn } from './command';

export interface LookupOptions {
  all?: boolean;
  json?: boolean;
}

export function parseLimit(typed: string): number {
  if (!/^[1-9]\d*$/.test(typed)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(typed);
}

export const withLookupOptions = (command: Command): Command =>
  command.option('--all', 'include the lessons of other projects and platforms').option('--json', 'print JSON');

/** A command has watched nothing, so it always compares the stamp. The index can answer even if a digest was not written. */
const refresherFor = (vaultFolder: WritableVaultFolder): Refresher => ({
  isBehind: () => true,
  async flush() {
    if (await isRefreshed(vaultFolder)) return;
    const { refreshVault } = await import('../refresh/refresh');
    await refreshVault(vaultFolder).catch((error: unknown) => warn(messageOf(error)));
  },
});

/** The vault as the current folder's project sees it. */
export async function lookupHere({
  all,
}: LookupOptions): Promise<{ vaultFolder: WritableVaultFolder; lookup: Lookup }> {
  const machine = openMachine();
  const [vaultFolder, place] = [openWritableVaultFolder(machine), placeOf(machine, process.cwd())];
  await noticeFolder(vaultFolder, place);
  return { vaultFolder, lookup: { place, everywhere: all, refresher: refresherFor(vaultFolder) } };
}
