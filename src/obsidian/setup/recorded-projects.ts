import { Setting } from 'obsidian';
import { isExcluded } from '../../capture/privacy/exclusions';
import type { Machine } from '../../machine/machine';
import type { ProjectLocation } from '../../machine/project-key';
import { parseSetting } from '../../machine/settings';
import { t } from '../strings';
import { redraw } from '../ui/elements';

/** A checkbox for each project that is known, and a field for any other. Both change `machine.config`, and store nothing. */
export function drawRecordedProjects(content: HTMLElement, machine: Machine, projects: ProjectLocation[]): void {
  const { config } = machine;
  const setting = new Setting(content)
    .setName(t.connect.recorded)
    .setDesc(config.allow.length > 0 ? t.connect.recordedOnly(config.allow.join(', ')) : t.connect.recordedAll);
  const attr = { rows: 2, placeholder: t.connect.excludeExample, 'aria-label': t.settings.exclude.name };
  const field = setting.controlEl.createEl('textarea', { attr });
  const list = content.createDiv('casebook-projects');

  const drawProject = ({ key, root }: ProjectLocation): void => {
    const others = config.exclude.filter((entry) => entry !== key);
    const label = list.createEl('label', { cls: 'casebook-line', attr: { title: root } });
    const checkbox = label.createEl('input', { type: 'checkbox', attr: { 'aria-label': key } });
    label.createSpan({ text: key });
    // A wider entry, such as the folder above it, cannot be undone for one project.
    checkbox.disabled = isExcluded({ ...machine, config: { ...config, exclude: others } }, root);
    checkbox.checked = !isExcluded(machine, root);
    checkbox.addEventListener('change', () => {
      config.exclude = checkbox.checked ? others : [...others, key];
      field.value = config.exclude.join('\n');
      drawList();
    });
  };
  const drawList = (): void => redraw(list, () => projects.forEach(drawProject));

  field.value = config.exclude.join('\n');
  field.addEventListener('input', () => {
    Object.assign(config, parseSetting('exclude', field.value));
    drawList();
  });
  drawList();
}
