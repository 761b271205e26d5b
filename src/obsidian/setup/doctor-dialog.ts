import { setIcon, Setting } from 'obsidian';
import { openMachine } from '../../machine/machine';
import type { Check } from '../../setup/checks/check';
import { diagnose } from '../../setup/doctor';
import { t, worded, wordedProblem } from '../strings';
import { button } from '../ui/elements';
import type { Services } from '../work/services';
import { fixesFor } from './fixes';

const ICONS = { ok: 'check', warning: 'triangle-alert', failed: 'circle-x' };

function describe({ code, values, detail }: Check): string {
  if (!values.area) return worded({ code, values, message: detail });
  const problem = wordedProblem(String(values.area), { code, values, message: String(values.message) });
  return problem.detail ? `${problem.text} (${problem.detail})` : problem.text;
}

export function showDiagnosis(services: Services): void {
  const { connection, dialogs } = services;
  dialogs.ask({
    title: t.commands.doctor,
    wide: true,
    async draw(content, dialog) {
      content.createDiv({ cls: 'pane-empty', text: t.loading });
      const checks = await diagnose(openMachine(), connection.credentials());
      content.empty();
      for (const check of checks) {
        const { name, level, code } = check;
        const { controlEl } = new Setting(content).setName(t.checkName(name)).setDesc(describe(check));
        for (const [label, fix] of fixesFor(code)) {
          button(controlEl, label, () => {
            dialog.close();
            return fix(services);
          });
        }
        setIcon(
          controlEl.createDiv({ cls: `casebook-check mod-${level}`, attr: { 'aria-label': t.checks[level] } }),
          ICONS[level],
        );
      }
    },
  });
}
