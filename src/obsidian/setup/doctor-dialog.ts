import { setIcon, Setting } from 'obsidian';
import { openMachine } from '../../machine/machine';
import { diagnose } from '../../setup/doctor';
import { runnable, t } from '../strings';
import type { Services } from '../work/services';

const ICONS = { ok: 'check', warning: 'triangle-alert', failed: 'circle-x' };

export function showDiagnosis({ connection, dialogs }: Services): void {
  dialogs.ask({
    title: t.commands.doctor,
    wide: true,
    async draw(content) {
      content.createDiv({ cls: 'pane-empty', text: t.loading });
      const checks = await diagnose(openMachine(), connection.credentials());
      content.empty();
      for (const { name, level, detail } of checks) {
        const { controlEl } = new Setting(content).setName(t.checkName(name)).setDesc(runnable(detail));
        setIcon(
          controlEl.createDiv({ cls: `casebook-check mod-${level}`, attr: { 'aria-label': t.checks[level] } }),
          ICONS[level],
        );
      }
    },
  });
}
