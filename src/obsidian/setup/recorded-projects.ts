import { Setting } from 'obsidian';
import { isExcluded } from '../../capture/privacy/exclusions';
import type { Machine } from '../../machine/machine';
import type { ProjectLocation } from '../../machine/project-key';
import { parseSetting } from '../../machine/settings';
import { t } from '../strings';
import type { Dialog } from '../ui/dialogs';
import { redraw } from '../ui/elements';

/** A longer list gets a field to find a project in it. */
const SHORT_LIST = 8;

/** The first-run screen's choice of projects: a checkbox for each that is known, and a field for any other. */
export class RecordedProjects {
  known: ProjectLocation[] = [];
  private typed: string;

  constructor(private readonly machine: Machine) {
    this.typed = machine.config.exclude.join('\n');
  }

  /** Throws if an entry is not understood, so that nothing is captured that the user meant to leave out. */
  get exclude(): string[] {
    return parseSetting('exclude', this.typed, { oneALine: true }).exclude ?? [];
  }

  draw(content: HTMLElement, dialog: Dialog): void {
    const { allow } = this.machine.config;
    const { controlEl } = new Setting(content)
      .setName(t.connect.recorded)
      .setDesc(allow.length > 0 ? t.connect.recordedOnly(allow.join(', ')) : t.connect.recordedAll);
    const attr = { rows: 2, placeholder: t.connect.excludeExample, 'aria-label': t.settings.exclude.name };
    const field = controlEl.createEl('textarea', { attr });
    // What the list of allowed projects leaves out cannot be ticked here.
    const offered = this.known.filter((project) => !this.leavesOut([], project));
    const bar = content.createDiv('casebook-line casebook-project-count');
    const count = bar.createDiv('casebook-grow');
    const finder = bar.createEl('input', { type: 'search', attr: { placeholder: t.connect.findProject } });
    const list = content.createDiv('casebook-projects');
    const warning = content.createDiv({ cls: 'casebook-warning casebook-note', attr: { role: 'status' } });
    bar.toggle(offered.length > 0);
    finder.toggle(offered.length > SHORT_LIST);

    const drawList = (): void => {
      const { exclude } = this;
      const recorded = offered.filter((project) => !this.leavesOut(exclude, project));
      count.setText(t.connect.recordedCount(recorded.length, offered.length));
      const wanted = finder.value.trim().toLowerCase();
      for (const project of offered.filter(({ key, root }) => `${key} ${root}`.toLowerCase().includes(wanted))) {
        const label = list.createEl('label', { cls: 'casebook-line', attr: { title: project.root } });
        const checkbox = label.createEl('input', { type: 'checkbox', attr: { 'aria-label': project.key } });
        label.createSpan({ text: project.key });
        checkbox.checked = recorded.includes(project);
        checkbox.addEventListener('change', () => {
          const { entries, widened } = checkbox.checked ? this.including(project) : this.without(project);
          show(entries.join('\n'));
          warning.setText(widened.map(t.connect.widened).join(' '));
        });
      }
    };
    const show = (typed: string): void => {
      this.typed = typed;
      // Setting it while the user types would break off a Korean syllable.
      if (field.value !== typed) field.value = typed;
      const { scrollTop } = list;
      void dialog.tryTo(() => redraw(list, drawList));
      list.scrollTop = scrollTop;
    };
    for (const input of [field, finder]) input.addEventListener('input', () => show(field.value));
    show(this.typed);
  }

  private leavesOut(exclude: string[], { root }: ProjectLocation): boolean {
    const { machine } = this;
    return isExcluded({ ...machine, config: { ...machine.config, exclude } }, root);
  }

  private without({ key }: ProjectLocation): { entries: string[]; widened: string[] } {
    return { entries: [...this.exclude, key], widened: [] };
  }

  /** An entry that covers more than this project, such as the folder above it, gives way to the others that it covers. */
  private including(project: ProjectLocation): { entries: string[]; widened: string[] } {
    const { exclude } = this;
    const covering = exclude.filter((entry) => this.leavesOut([entry], project));
    const kept = exclude.filter((entry) => !covering.includes(entry));
    const others = this.known
      .filter((other) => this.leavesOut(covering, other) && !this.leavesOut(kept, other))
      .flatMap(({ key }) => (this.leavesOut([key], project) ? [] : key));
    const widened = covering.filter((entry) => entry !== project.key && entry !== project.root);
    return { entries: [...kept, ...others], widened };
  }
}
