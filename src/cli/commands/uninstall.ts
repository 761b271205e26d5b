import { listInstalled } from '../../automate/install/receipts';
import { openMachine } from '../../machine/machine';
import { stopHelper } from '../../recall/embeddings/client';
import { disconnect } from '../../setup/disconnect';
import { print, type Define } from '../command';

export const define: Define = (command) => {
  command
    .option('-y, --yes', 'accepted for scripts; nothing is asked, since nothing of yours is deleted')
    .action(async () => {
      const machine = openMachine();
      const { vault } = machine.config;
      disconnect(machine);
      await stopHelper(machine);
      print('Claude Code is disconnected, and its files are as they were.');
      if (vault)
        print(`Your notes are still in ${vault}. The Obsidian plugin is removed under Settings → Community plugins.`);
      for (const { name, type } of listInstalled(machine))
        print(`The ${type} that you installed stays. To remove it: casebook suggest undo ${name}`);
      print(`Settings and caches are in ${machine.home}, which you may delete.`);
    });
};
