import { Option } from 'commander';
import { openMachine } from '../../machine/machine';
import { syncVault } from '../../sync/sync';
import { changesSettled, hasUnsyncedChanges } from '../../sync/synced-stamp';
import { counted } from '../../text/shorten';
import { openVaultFolder } from '../../vault/folder';
import { openWritableVaultFolder } from '../../vault/writer';
import { print, printJson, warn, type Define } from '../command';
import { withProgress } from '../progress';

export const define: Define = (command) => {
  command
    .option('--json', 'print the report as JSON')
    .addOption(
      new Option(
        '--when-settled',
        'wait until the notes stop changing, and sync only if that is still needed',
      ).hideHelp(),
    )
    .action(async ({ json, whenSettled }: { json?: boolean; whenSettled?: boolean }) => {
      if (whenSettled) await changesSettled(openVaultFolder(openMachine()));
      const vaultFolder = openWritableVaultFolder(openMachine());
      if (whenSettled && !hasUnsyncedChanges(vaultFolder)) return;
      const report = await withProgress('Syncing', ({ signal }) => syncVault(vaultFolder, { signal }));
      if (json) return printJson(report);
      print(`Pulled ${counted(report.pulled.length, 'file')} and pushed ${report.pushed.length}.`);
      if (report.missing > 0)
        warn(`Kept ${counted(report.missing, 'missing file')} on the remote. Run \`casebook missing\`.`);
      for (const copy of report.conflicts)
        warn(`Both machines changed one file. This machine's version is in ${copy}.`);
      for (const { path, reason } of report.heldBack) warn(`${path} was not pushed. ${reason}`);
    });
};
