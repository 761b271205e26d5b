import { Setting } from 'obsidian';
import type { Machine } from '../../machine/machine';
import { oneAtATime } from '../../machine/one-at-a-time';
import type { Project } from '../../notes/projects';
import { placeOf, type Place } from '../../recall/place';
import { previewPrompt } from '../../recall/session/preview';
import { t } from '../strings';
import type { Dialog } from '../ui/dialogs';
import { projectOptions } from '../ui/project-names';
import type { Services } from '../work/services';

/** A session of that project on this machine. No lesson has the empty key, so without one only global lessons apply. */
const placeIn = (machine: Machine, project?: Project): Place => ({
  ...placeOf(machine, machine.userHome),
  key: project?.keys[0] ?? '',
});

export async function askWhatClaudeSees({ connection, dialogs, refresher }: Services): Promise<void> {
  const { vaultFolder, projects } = await connection.noteStore();
  const draw = (content: HTMLElement, dialog: Dialog): void => {
    const attr = { rows: 3, placeholder: t.preview.placeholder, 'aria-label': t.preview.prompt };
    const input = content.createEl('textarea', { cls: 'casebook-textarea', attr });
    const where = new Setting(content).setName(t.preview.project);
    const output = content.createDiv({ attr: { 'aria-live': 'polite' } });
    let project = '';
    const show = oneAtATime(async () => {
      const text = await previewPrompt(
        vaultFolder,
        input.value,
        placeIn(vaultFolder.machine, projects.find(project)),
        refresher,
      );
      output.empty();
      if (text) output.createEl('pre', { cls: 'casebook-code casebook-injected', text });
      if (input.value.trim())
        output.createDiv({ cls: 'casebook-note', text: text ? t.preview.size(text.length) : t.preview.nothing });
    });
    input.addEventListener('input', () => void dialog.tryTo(show));
    where.addDropdown((menu) =>
      menu
        .addOption('', t.preview.noProject)
        .addOptions(projectOptions(projects))
        .onChange((name) => {
          project = name;
          return dialog.tryTo(show);
        }),
    );
  };
  dialogs.ask({ title: t.commands.preview, wide: true, draw });
}
