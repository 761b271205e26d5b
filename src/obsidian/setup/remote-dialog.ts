import { Setting } from 'obsidian';
import { connectRemote } from '../../sync/sync';
import { t } from '../strings';
import type { Services } from '../work/services';

/** An empty address turns sync off. */
export function askForRemote({ connection, dialogs, distiller, overview }: Services): void {
  let url = connection.vaultFolder().machine.config.remote;
  dialogs.ask({
    title: t.settings.remote.name,
    action: t.save,
    draw(content) {
      new Setting(content)
        .setName(t.settings.remoteAddress)
        .setDesc(t.settings.remote.desc)
        .addText((input) => input.setValue(url).onChange((typed) => (url = typed.trim())));
    },
    async submit() {
      connectRemote(connection.vaultFolder(), url);
      await overview.refresh();
      if (url) void overview.after('sync', () => distiller.sync());
    },
  });
}
