import type { Command } from 'commander';
import { openMachine } from '../machine/machine';
import { noticeFolder } from '../notes/project/folders';
import type { Lookup } from '../recall/lookup';
import { placeOf } from '../recall/place';
import { openVaultFolder, type VaultFolder } from '../vault/folder';

export interface LookupOptions {
  all?: boolean;
  json?: boolean;
}

export const withLookupOptions = (command: Command): Command =>
  command.option('--all', 'include the lessons of other projects and platforms').option('--json', 'print JSON');

/** The vault as the current folder's project sees it. */
export async function lookupHere({ all }: LookupOptions): Promise<{ vaultFolder: VaultFolder; lookup: Lookup }> {
  const machine = openMachine();
  const [vaultFolder, place] = [openVaultFolder(machine), placeOf(machine, process.cwd())];
  await noticeFolder(vaultFolder, place);
  return { vaultFolder, lookup: { place, everywhere: all } };
}
