import { Notice, Setting } from 'obsidian';
import { budgetFor, keepOnly, listPastSessions } from '../../distill/backfill';
import { dollars } from '../../models/prices';
import { announce } from '../actions/announce';
import { openSidebar } from '../sidebar/open';
import { t } from '../strings';
import type { Dialog } from '../ui/dialogs';
import { attempt, prose } from '../ui/elements';
import type { Services } from '../work/services';

/** Lists past sessions with their cost, and spends nothing before the click. `unasked` keeps quiet if there are none. */
export async function askToBackfill(services: Services, { unasked = false } = {}): Promise<void> {
  const { app, connection, dialogs, distiller, jobs } = services;
  const vaultFolder = connection.vaultFolder();
  await openSidebar(app);
  const past = await jobs.run(t.jobs.estimate, (control) => listPastSessions(vaultFolder, control));
  if (past?.sessions === 0 && !unasked) new Notice(t.backfill.none);
  if (!past?.sessions) return;

  // Resuming must not bring back a project that was switched off.
  const chosen = new Set(past.projects.filter(({ key }) => past.unfinished === 0 || past.begun.includes(key)));
  let budget = 0;

  const draw = (content: HTMLElement, dialog: Dialog): void => {
    prose(content, t.backfill.intro(past.sessions), 'casebook-intro');
    if (past.unfinished > 0) prose(content, t.backfill.unfinished(past.unfinished), 'casebook-intro');
    const list = content.createDiv('casebook-scroller');
    const total = new Setting(content).setDesc(t.backfill.budgetHelp);
    const input = total.controlEl.createEl('input', {
      type: 'number',
      attr: { min: 0, step: 'any', 'aria-label': t.backfill.budget },
    });
    const readBudget = (): void => {
      budget = input.valueAsNumber;
      dialog.setReady(chosen.size > 0 && budget >= 0);
    };
    const sumUp = (): void => {
      const estimate = [...chosen].reduce((sum, { cost }) => sum + cost, 0);
      total.setName(t.backfill.total(dollars(estimate)));
      input.value = budgetFor(estimate).toFixed(2);
      readBudget();
    };
    input.addEventListener('input', readBudget);
    for (const project of past.projects) {
      new Setting(list)
        .setName(project.key || t.backfill.unknownProject)
        .setDesc(t.backfill.project(project.sessions, dollars(project.cost)))
        .addToggle((toggle) =>
          toggle.setValue(chosen.has(project)).onChange((on) => {
            chosen[on ? 'add' : 'delete'](project);
            sumUp();
          }),
        );
    }
    sumUp();
  };

  dialogs.ask({
    title: t.commands.backfill,
    action: past.unfinished > 0 ? t.backfill.resume : t.backfill.start,
    draw,
    submit() {
      const keys = [...chosen].map(({ key }) => key);
      attempt(async () => announce(services, await distiller.pastSessions(keys, budget)));
    },
  });
}

export async function giveUpBackfill({ connection, overview }: Services): Promise<void> {
  await keepOnly(connection.vaultFolder(), () => false);
  new Notice(t.alerts.left);
  await overview.refresh();
}
