import { Setting } from 'obsidian';
import { install, planFiles, type Plan } from '../../automate/install';
import { polish } from '../../automate/polish';
import type { Level, Suggestion } from '../../automate/suggestion';
import { t } from '../strings';
import type { Dialog } from '../ui/dialogs';
import type { Services } from '../work/services';

function drawFiles(el: HTMLElement, plans: Plan[]): void {
  for (const { path, content, action } of plans.flatMap(({ files }) => files)) {
    el.createDiv({ cls: 'casebook-file', text: t.suggest.actions[action](path) });
    el.createEl('pre', { cls: 'casebook-code', text: content });
  }
}

/** What is written is the very plan that is on the screen. */
export function askToInstall(
  { connection, dialogs, jobs }: Services,
  suggestions: Suggestion[],
  done: () => void,
): void {
  let plans: Plan[] = [];

  const draw = (content: HTMLElement, dialog: Dialog): Promise<void> => {
    const options = new Setting(content).setName(t.suggest.level);
    const files = content.createDiv();
    let latest: unknown;
    const show = async (plan: () => Plan[] | Promise<Plan[] | undefined>): Promise<void> => {
      latest = plan;
      dialog.setReady(false);
      await dialog.tryTo(async () => {
        const planned = await plan();
        if (latest === plan) plans = planned ?? plans;
      });
      if (latest !== plan) return;
      files.empty();
      drawFiles(files, plans);
      dialog.setReady(plans.length > 0);
    };
    const planAt = (level?: Level): Promise<void> => {
      plans = [];
      return show(() => planFiles(connection.vaultFolder(), suggestions, { level }));
    };
    const polished = (): Promise<Plan[] | undefined> =>
      jobs.run(t.jobs.polish, ({ signal, abandon }) =>
        polish(connection.vaultFolder(), plans, { ...connection.credentials(), signal, abandon }),
      );

    options.addDropdown((menu) =>
      menu.addOptions(t.suggest.levels).onChange((level) => planAt(level === 'usual' ? undefined : (level as Level))),
    );
    if (suggestions.some(({ recipe }) => recipe.kind === 'request')) {
      options.addButton((button) =>
        button
          .setButtonText(t.suggest.polish)
          .setTooltip(t.suggest.polishHelp)
          .onClick(() => show(polished)),
      );
    }
    return planAt();
  };

  dialogs.ask({
    title: t.suggest.previewTitle,
    action: t.suggest.install,
    wide: true,
    draw,
    async submit() {
      await install(connection.vaultFolder(), plans);
      done();
    },
  });
}
