import { Option } from 'commander';
import { openMachine } from '../../machine/machine';
import { counted } from '../../text/shorten';
import { openWritableVaultFolder } from '../../vault/writer';
import { print, printJson, warn, type Define } from '../command';

interface Options {
  changed?: boolean;
  indexOnly?: boolean;
  json?: boolean;
}

export const define: Define = (command) => {
  command
    .option('--changed', 'read only the notes that have changed')
    .option('--json', 'print JSON')
    .addOption(new Option('--index-only').hideHelp())
    .action(async ({ changed, indexOnly, json }: Options) => {
      const vaultFolder = openWritableVaultFolder(openMachine());
      if (indexOnly) return void (await (await import('../../recall/update-index')).updateIndex(vaultFolder));

      const { isRefreshed, refreshVault } = await import('../../setup/refresh');
      if (changed && !json && (await isRefreshed(vaultFolder))) return print('No note has changed.');
      const { lessons, withheld } = await refreshVault(vaultFolder, { rebuild: !changed });
      if (!changed) await (await import('../../recall/embeddings/note-vectors')).refreshVectors(vaultFolder);
      if (json) return printJson({ notes: lessons.length, withheld });
      for (const { path, reason } of withheld) warn(`Withheld ${path}. ${reason}`);
      print(`Indexed ${counted(lessons.length, 'note')}.`);
    });
};
