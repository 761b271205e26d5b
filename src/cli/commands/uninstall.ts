import { Option } from 'commander';
import { listInstalled } from '../../automate/install/receipts';
import { AGENT_NAMES, type Agent } from '../../machine/agents';
import { openMachine } from '../../machine/machine';
import { stopHelper } from '../../recall/embeddings/client';
import { SETUPS } from '../../setup/agents';
import { disconnect } from '../../setup/disconnect';
import { print, type Define } from '../command';

export const define: Define = (command) => {
  command
    .addOption(new Option('--agent <name>', 'disconnect only this agent').choices(['codex']))
    .option('-y, --yes', 'accepted for scripts; nothing is asked, since nothing of yours is deleted')
    .action(async ({ agent }: { agent?: Agent }) => {
      const machine = openMachine();
      if (agent) {
        SETUPS[agent].disconnect(machine);
        return print(`${AGENT_NAMES[agent]} is disconnected, and its files are as they were.`);
      }
      const { vault, codexDir } = machine.config;
      disconnect(machine);
      await stopHelper(machine);
      print(
        codexDir
          ? 'Claude Code and Codex are disconnected, and their files are as they were.'
          : 'Claude Code is disconnected, and its files are as they were.',
      );
      if (vault)
        print(`Your notes are still in ${vault}. The Obsidian plugin is removed under Settings → Community plugins.`);
      for (const { name, type } of listInstalled(machine))
        print(`The ${type} that you installed stays. To remove it: casebook suggest undo ${name}`);
      print(`Settings and caches are in ${machine.home}, which you may delete.`);
    });
};
