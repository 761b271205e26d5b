// Modals that stay open, and key scopes that fire.
import * as mock from 'obsidian-test-mocks/obsidian';
import { ButtonComponent } from './components';

export const openModals = [];

export class Scope extends mock.Scope {
  register(modifiers, key, listener) {
    return Object.assign(super.register(modifiers, key, listener), { listener });
  }
  handle(event) {
    const held = [event.ctrlKey && 'Mod', event.shiftKey && 'Shift', event.altKey && 'Alt'].filter(Boolean).join(',');
    const handler = this.handlers.find(
      ({ modifiers, key }) =>
        (modifiers ?? held) === held && (key ?? event.key).toLowerCase() === event.key.toLowerCase(),
    );
    if (handler?.listener(event, { key: event.key }) === false) event.preventDefault();
  }
}

export class Modal extends mock.Modal {
  constructor(app) {
    super(app);
    this.scope = new Scope();
    this.scope.register([], 'Escape', () => this.close());
    this.containerEl.addClass('modal-container');
    this.containerEl.createDiv({ cls: 'modal-bg', prepend: true });
    this.modalEl.addClass('modal');
    this.modalEl.setAttribute('role', 'dialog');
    this.modalEl.prepend(this.titleEl);
    this.titleEl.addClass('modal-title');
    this.contentEl.addClass('modal-content');
  }
  open() {
    openModals.push(this);
    document.body.append(this.containerEl);
    this.onOpen();
    if (!this.modalEl.contains(document.activeElement)) this.modalEl.querySelector('input, textarea')?.focus();
  }
  close() {
    if (!openModals.includes(this)) return;
    openModals.remove(this);
    this.containerEl.detach();
    super.close();
  }
}

export class ConfirmationModal extends Modal {
  buttonContainerEl = this.modalEl.createDiv('modal-button-container');

  addButton(build) {
    const button = new ButtonComponent(this.buttonContainerEl);
    const onClick = button.onClick.bind(button);
    button.onClick = (handler) => onClick(async (event) => (await handler(event)) || this.close());
    button.setSecondary = () => button.setClass('mod-secondary');
    button.setInitialFocus = () => {
      queueMicrotask(() => button.buttonEl.focus());
      return button;
    };
    build(button.onClick(() => {}));
    return this;
  }
  addCancelButton(text = 'Cancel') {
    return this.addButton((button) => button.setButtonText(text));
  }
}

export class SuggestModal extends Modal {
  limit = 100;
  emptyStateText = 'No results found.';
  inputEl = this.modalEl.createDiv('prompt-input-container').createEl('input', { cls: 'prompt-input', type: 'text' });
  resultContainerEl = this.modalEl.createDiv('prompt-results');
  shown__ = [];
  selected__ = 0;

  constructor(app) {
    super(app);
    this.modalEl.className = 'prompt';
    this.titleEl.detach();
    this.contentEl.detach();
    this.inputEl.addEventListener('input', () => this.refill__());
    this.scope.register([], 'ArrowDown', () => this.select__(this.selected__ + 1));
    this.scope.register([], 'ArrowUp', () => this.select__(this.selected__ - 1));
    this.scope.register([], 'Enter', (event) => this.selectActiveSuggestion(event) ?? false);
  }
  onOpen() {
    this.refill__();
  }
  async refill__() {
    this.shown__ = (await this.getSuggestions(this.inputEl.value)).slice(0, this.limit);
    const results = this.resultContainerEl;
    results.empty();
    if (this.shown__.length === 0) results.createDiv({ cls: 'suggestion-empty', text: this.emptyStateText });
    for (const value of this.shown__) {
      const row = results.createDiv('suggestion-item');
      row.addEventListener('click', (event) => this.choose__(value, event));
      this.renderSuggestion(value, row);
    }
    this.select__(0);
  }
  select__(index) {
    this.selected__ = (index + this.shown__.length) % this.shown__.length;
    [...this.resultContainerEl.children].forEach((row, at) => row.toggleClass('is-selected', at === this.selected__));
    return false;
  }
  choose__(value, event) {
    this.close();
    this.onChooseSuggestion(value, event);
  }
  selectActiveSuggestion(event) {
    if (this.shown__.length > 0) this.choose__(this.shown__[this.selected__], event);
  }
  setPlaceholder(text) {
    this.inputEl.placeholder = text;
  }
  setInstructions(instructions) {
    const bar = this.modalEl.createDiv('prompt-instructions');
    for (const { command, purpose } of instructions) {
      const item = bar.createDiv('prompt-instruction');
      item.createSpan({ cls: 'prompt-instruction-command', text: command });
      item.createSpan({ text: purpose });
    }
  }
}
