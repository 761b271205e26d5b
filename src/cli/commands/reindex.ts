import { openMachine } from '../../machine/machine';
import { refreshVault } from '../../refresh/refresh';
import { pushChanges } from '../../setup/after-change';
import { counted } from '../../text/shorten';
import { openWritableVaultFolder } from '../../vault/writer';
import { print, printJson, warn, type Define } from '../command';

interface Options {
  changed?: boolean;
  json?: boolean;
}

export const define: Define = (command) => {
  command
    .option('--changed', 'read only the notes that have changed')
    .option('--json', 'print JSON')
    .action(async ({ changed, json }: Options) => {
      const vaultFolder = openWritableVaultFolder(openMachine());
      const { lessons, withheld } = await refreshVault(vaultFolder, { rebuild: !changed });
      if (!changed) await (await import('../../recall/embeddings/note-vectors')).refreshVectors(vaultFolder);
      // This is how a session takes in an edit that was made by hand.
      if (changed) pushChanges(vaultFolder);
      if (json) return printJson({ notes: lessons.length, withheld });
      for (const { path, reason } of withheld) warn(`Withheld ${path}. ${reason}`);
      print(`Indexed ${counted(lessons.length, 'note')}.`);
    });
};
