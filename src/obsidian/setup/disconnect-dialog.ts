import { Notice, Setting } from 'obsidian';
import { listInstalled, undoInstall } from '../../automate/install';
import type { Receipt } from '../../automate/install/receipts';
import { openMachine } from '../../machine/machine';
import { disconnect } from '../../setup/disconnect';
import { t } from '../strings';
import { LONG_NOTICE_MS, prose } from '../ui/elements';
import type { Services } from '../work/services';

/** Those that work on without Casebook. A guard is a note, and stops nothing once the hook is gone. */
export const installedFiles = (): Receipt[] => listInstalled(openMachine()).filter(({ type }) => type !== 'guard');

export async function uninstall({ connection }: Services, name: string): Promise<void> {
  const kept = await undoInstall(connection.ownFolder(), name);
  if (kept.length > 0) new Notice(t.suggest.keptEdited(kept.join(', ')), LONG_NOTICE_MS);
}

export function askToDisconnect(services: Services): void {
  const { connection, dialogs, jobs, overview } = services;
  connection.assertHere();
  const installed = installedFiles().map(({ name }) => name);
  let removesInstalled = true;
  dialogs.ask({
    title: t.commands.disconnect,
    action: t.connect.disconnect,
    destructive: true,
    draw(content) {
      prose(content, t.connect.disconnectText);
      if (installed.length === 0) return;
      new Setting(content)
        .setName(t.connect.removeInstalled)
        .setDesc(t.connect.removeInstalledHelp(installed.join(', ')))
        .addToggle((toggle) => toggle.setValue(removesInstalled).onChange((on) => (removesInstalled = on)));
    },
    async submit() {
      jobs.stopAll();
      // First, so that a suggestion which cannot be removed never keeps capture on.
      disconnect(openMachine());
      await overview.refresh();
      for (const name of removesInstalled ? installed : []) await uninstall(services, name);
      await overview.refresh();
    },
  });
}
