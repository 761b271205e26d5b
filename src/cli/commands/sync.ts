import { openMachine } from '../../machine/machine';
import { syncVault } from '../../sync/sync';
import { counted } from '../../text/shorten';
import { openWritableVaultFolder } from '../../vault/writer';
import { print, printJson, warn, type Define } from '../command';
import { withProgress } from '../progress';

export const define: Define = (command) => {
  command.option('--json', 'print the report as JSON').action(async ({ json }: { json?: boolean }) => {
    const vaultFolder = openWritableVaultFolder(openMachine());
    const report = await withProgress('Syncing', ({ signal }) => syncVault(vaultFolder, { signal }));
    if (json) return printJson(report);
    print(`Pulled ${counted(report.pulled.length, 'file')} and pushed ${report.pushed.length}.`);
    if (report.missing > 0)
      warn(`Kept ${counted(report.missing, 'missing file')} on the remote. Run \`casebook missing\`.`);
    for (const copy of report.conflicts) warn(`Both machines changed one file. This machine's version is in ${copy}.`);
    for (const { path, reason } of report.heldBack) warn(`${path} was not pushed. ${reason}`);
  });
};
