import { Setting } from 'obsidian';
import { isExcluded } from '../../capture/privacy/exclusions';
import type { Machine } from '../../machine/machine';
import type { ProjectLocation } from '../../machine/project-key';
import { parseSetting } from '../../machine/settings';
import { t } from '../strings';
import type { Dialog } from '../ui/dialogs';
import { redraw } from '../ui/elements';

/** The first-run screen's choice of projects: a checkbox for each that is known, and a field for any other. */
export class RecordedProjects {
  known: ProjectLocation[] = [];
  private typed: string;

  constructor(private readonly machine: Machine) {
    this.typed = machine.config.exclude.join('\n');
  }

  /** Throws if an entry is not understood, so that nothing is captured that the user meant to leave out. */
  get exclude(): string[] {
    return parseSetting('exclude', this.typed).exclude ?? [];
  }

  draw(content: HTMLElement, dialog: Dialog): void {
    const { allow } = this.machine.config;
    const { controlEl } = new Setting(content)
      .setName(t.connect.recorded)
      .setDesc(allow.length > 0 ? t.connect.recordedOnly(allow.join(', ')) : t.connect.recordedAll);
    const attr = { rows: 2, placeholder: t.connect.excludeExample, 'aria-label': t.settings.exclude.name };
    const field = controlEl.createEl('textarea', { attr });
    const list = content.createDiv('casebook-projects');
    const show = (typed: string): void => {
      this.typed = typed;
      // Setting it while the user types would break off a Korean syllable.
      if (field.value !== typed) field.value = typed;
      void dialog.tryTo(() => redraw(list, () => this.known.forEach((project) => this.drawOne(list, project, show))));
    };
    field.addEventListener('input', () => show(field.value));
    show(this.typed);
  }

  private drawOne(list: HTMLElement, { key, root }: ProjectLocation, show: (typed: string) => void): void {
    const { machine } = this;
    const isLeftOutBy = (exclude: string[]): boolean =>
      isExcluded({ ...machine, config: { ...machine.config, exclude } }, root);
    const others = this.exclude.filter((entry) => entry !== key);
    const label = list.createEl('label', { cls: 'casebook-line', attr: { title: root } });
    const checkbox = label.createEl('input', { type: 'checkbox', attr: { 'aria-label': key } });
    label.createSpan({ text: key });
    checkbox.checked = !isLeftOutBy(this.exclude);
    // A wider entry, such as the folder above it, cannot be undone for one project.
    checkbox.disabled = isLeftOutBy(others);
    checkbox.addEventListener('change', () => show((checkbox.checked ? others : [...others, key]).join('\n')));
  }
}
