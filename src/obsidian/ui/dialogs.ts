import {
  ConfirmationModal,
  prepareSimpleSearch,
  SuggestModal,
  type App,
  type ButtonComponent,
  type Modal,
} from 'obsidian';
import { explain, t } from '../strings';
import { attempt } from './elements';

export interface Question {
  title: string;
  /** The label of the button that goes ahead. Without one, the dialog only informs. */
  action?: string;
  destructive?: boolean;
  wide?: boolean;
  /** The type keeps it from returning a `Setting`, whose `then` would make awaiting it loop for ever. */
  draw(content: HTMLElement, dialog: Dialog): void | HTMLElement | Promise<void>;
  /** If it throws, the dialog stays open and says why. */
  submit?(): unknown;
}

export class Dialog extends ConfirmationModal {
  private actionButton?: ButtonComponent;
  private readonly errorEl = createDiv({ cls: 'casebook-error', attr: { role: 'alert' } });
  private isReady = true;

  constructor(
    app: App,
    private readonly question: Question,
  ) {
    super(app);
    const { title, action, destructive, wide } = question;
    this.setTitle(title);
    this.modalEl.addClass('casebook-dialog');
    this.modalEl.toggleClass('mod-wide', Boolean(wide));
    this.contentEl.after(this.errorEl);
    if (action) {
      this.addButton((button) => {
        this.actionButton = button.setButtonText(action).setCta();
        if (destructive) button.setDestructive();
        button.onClick(async () => !(await this.submit()));
      });
      this.scope.register(['Mod'], 'Enter', () => {
        this.actionButton?.buttonEl.click();
        return false;
      });
    }
    this.addCancelButton(action ? t.cancel : t.close);
  }

  override onOpen(): void {
    void this.tryTo(() => this.question.draw(this.contentEl, this));
  }

  /** Whether the user may go ahead. */
  setReady(ready: boolean): void {
    this.isReady = ready;
    this.actionButton?.setDisabled(!ready);
  }

  /** Says whether `work` succeeded, and shows the cause if not. */
  async tryTo(work: () => unknown): Promise<boolean> {
    this.errorEl.empty();
    try {
      await work();
      return true;
    } catch (error) {
      this.errorEl.setText(explain(error));
      return false;
    }
  }

  private async submit(): Promise<boolean> {
    this.actionButton?.setDisabled(true);
    const succeeded = await this.tryTo(() => this.question.submit?.());
    this.setReady(this.isReady);
    return succeeded;
  }
}

export interface Choice {
  title: string;
  note?: string;
  choose(): unknown;
}

/** Typing finds the rest of a longer list. */
const PICKER_ROWS = 500;

class Picker extends SuggestModal<Choice> {
  constructor(
    app: App,
    placeholder: string,
    private readonly choices: Choice[],
  ) {
    super(app);
    this.setPlaceholder(placeholder);
    this.emptyStateText = t.search.none;
    this.limit = PICKER_ROWS;
  }

  getSuggestions(query: string): Choice[] {
    const matches = prepareSimpleSearch(query);
    return this.choices.filter(({ title, note = '' }) => !query.trim() || matches(`${title} ${note}`));
  }

  renderSuggestion({ title, note }: Choice, el: HTMLElement): void {
    el.addClass('mod-complex');
    const content = el.createDiv('suggestion-content');
    content.createDiv({ cls: 'suggestion-title', text: title });
    if (note) content.createDiv({ cls: 'suggestion-note', text: note });
  }

  onChooseSuggestion(choice: Choice): void {
    attempt(() => choice.choose());
  }
}

/** Opens modals, and closes those that are still open when the plugin is unloaded. */
export class Dialogs {
  private readonly opened = new Set<Modal>();
  private closed = false;

  constructor(private readonly app: App) {}

  show(modal: Modal): void {
    if (this.closed) return;
    this.opened.add(modal);
    modal.setCloseCallback(() => this.opened.delete(modal)).open();
  }

  ask(question: Question): void {
    this.show(new Dialog(this.app, question));
  }

  pick(placeholder: string, choices: Choice[]): void {
    this.show(new Picker(this.app, placeholder, choices));
  }

  close(): void {
    this.closed = true;
    for (const modal of this.opened) modal.close();
  }
}
