import { dismiss, listInstalled } from '../../automate/install';
import type { Receipt } from '../../automate/install/receipts';
import { restore } from '../../automate/offers';
import { suggest, type Report, type Suggestion } from '../../automate/suggest';
import { openFile } from '../platform/open-file';
import { installedFiles, uninstall } from '../setup/disconnect-dialog';
import { t } from '../strings';
import { attempt, button, iconButton, noticeWith, redraw, row, section } from '../ui/elements';
import type { Services } from '../work/services';
import { askToInstall } from './install-dialog';

/** The skills, agents, hooks and guards that the history suggests, and those that were installed. */
export class SuggestionList {
  private report?: Report;
  /** By name, like `settled`: those that were installed or dismissed since the report. */
  private readonly picked = new Set<string>();
  private readonly settled = new Set<string>();

  constructor(
    readonly el: HTMLElement,
    private readonly services: Services,
  ) {}

  async analyse(): Promise<void> {
    const { connection, jobs } = this.services;
    this.report =
      (await jobs.run(t.jobs.suggest, (control) => suggest(connection.vaultFolder(), control))) ?? this.report;
    this.picked.clear();
    this.settled.clear();
    this.draw();
    this.el.scrollIntoView({ block: 'nearest' });
  }

  draw(): void {
    const { connection, overview } = this.services;
    const { state } = overview.snapshot;
    attempt(() =>
      redraw(this.el, () => {
        if (state === 'unconnected') this.drawInstalled(installedFiles());
        if (state !== 'ready') return;
        const el = section(this.el, t.suggest.heading);
        if (this.report) this.drawReport(el, this.report);
        else
          button(el.createDiv({ cls: 'casebook-empty', text: t.suggest.intro }), t.suggest.find, () => this.analyse());
        this.drawInstalled(listInstalled(connection.vaultFolder().machine));
      }),
    );
  }

  private drawReport(el: HTMLElement, { mode, sessions, path, suggestions }: Report): void {
    const offered = suggestions.filter(({ name }) => !this.settled.has(name));
    const title = t.suggest.modes[mode](sessions);
    iconButton(row(el, { title, onPress: () => openFile(this.services.app, path) }), 'refresh-cw', t.suggest.find, () =>
      this.analyse(),
    );
    if (offered.length === 0) return void el.createDiv({ cls: 'casebook-empty', text: t.suggest.none });

    for (const suggestion of offered) this.drawSuggestion(el, suggestion);
    const picked = offered.filter(({ name }) => this.picked.has(name));
    const buttons = el.createDiv('casebook-line casebook-buttons');
    button(buttons, t.suggest.pickAll, () => {
      for (const { name } of offered) this.picked.add(name);
      this.draw();
    });
    button(buttons, t.suggest.preview, () => askToInstall(this.services, picked, () => this.settle(picked)))
      .setCta()
      .setDisabled(picked.length === 0);
  }

  private drawSuggestion(parent: HTMLElement, suggestion: Suggestion): void {
    const { name, type, score, points, sessions } = suggestion;
    const title = t.suggest.title(suggestion);
    const el = row(parent, { title, note: t.suggest.summary(t.suggest.types[type], score, sessions) });
    el.setAttr('title', points.map((point) => `+${point.points} ${point.reason}`).join('\n'));
    const checkbox = el.createEl('input', { type: 'checkbox', prepend: true, attr: { 'aria-label': name } });
    checkbox.checked = this.picked.has(name);
    checkbox.addEventListener('change', () => {
      this.picked[checkbox.checked ? 'add' : 'delete'](name);
      this.draw();
    });
    iconButton(el, 'x', t.suggest.dismiss(name), () => {
      const { connection } = this.services;
      dismiss(connection.vaultFolder(), suggestion);
      this.settle([suggestion]);
      noticeWith(t.suggest.dismissed(name), t.undo, () => {
        restore(connection.vaultFolder(), name);
        this.offerAgain(name);
      });
    });
  }

  private drawInstalled(installed: Receipt[]): void {
    if (installed.length === 0) return;
    const el = section(this.el, t.suggest.installed);
    for (const { name, type } of installed) {
      iconButton(
        row(el, { title: name, note: t.suggest.types[type] }),
        'undo-2',
        t.suggest.uninstall(name),
        async () => {
          await uninstall(this.services, name);
          this.offerAgain(name);
        },
      );
    }
  }

  private settle(suggestions: Suggestion[]): void {
    for (const { name } of suggestions) {
      this.settled.add(name);
      this.picked.delete(name);
    }
    this.draw();
  }

  private offerAgain(name: string): void {
    this.settled.delete(name);
    this.draw();
  }
}
