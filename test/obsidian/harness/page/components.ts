// The mock's controls, given the real app's class names and wired to real clicks and keys.
import { createElement, icons } from 'lucide';
import * as mock from 'obsidian-test-mocks/obsidian';

export function setIcon(el, name) {
  const icon = icons[name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase())];
  if (!icon) throw new Error(`There is no icon "${name}".`);
  el.replaceChildren(createElement(icon, { class: `svg-icon lucide-${name}` }));
}

export const setTooltip = (el, text) => el.setAttribute('aria-label', text);

export class ButtonComponent extends mock.ButtonComponent {
  constructor(parent) {
    super(parent);
    this.buttonEl.addEventListener('click', (event) => this.clickHandler?.(event));
  }
  setDisabled(disabled) {
    this.buttonEl.disabled = disabled;
    return this;
  }
}

export class DropdownComponent extends mock.DropdownComponent {
  constructor(parent) {
    super(parent);
    this.selectEl.addClass('dropdown');
    this.selectEl.addEventListener('change', () => this.simulateChange__());
  }
  setValue(value) {
    this.selectEl.value = value;
    return this;
  }
}

export class ToggleComponent extends mock.ToggleComponent {
  constructor(parent) {
    super(parent);
    this.toggleEl.addClass('checkbox-container');
    this.toggleEl.setAttribute('role', 'switch');
    this.toggleEl.addEventListener('click', () => this.setValue(!this.value)._onChange?.(this.value));
  }
  setValue(value) {
    this.value = value;
    this.toggleEl.toggleClass('is-enabled', value);
    this.toggleEl.setAttribute('aria-checked', String(value));
    return this;
  }
}

const typedInto = (Base) =>
  class extends Base {
    constructor(parent) {
      super(parent);
      if (this.inputEl.tagName === 'INPUT') this.inputEl.setAttribute('type', 'text');
      this.inputEl.addEventListener('input', () => this._onChange?.(this.getValue()));
    }
    getValue() {
      return this.inputEl.value;
    }
    setValue(value) {
      this.inputEl.value = value;
      return this;
    }
  };

export const TextComponent = typedInto(mock.TextComponent);
export const TextAreaComponent = typedInto(mock.TextAreaComponent);

/** The real control opens a dialog that names and stores a secret. Here the secret is typed in place. */
export class SecretComponent extends TextComponent {
  constructor(app, parent) {
    super(parent);
    this.inputEl.type = 'password';
    this.storage = app.secretStorage;
  }
  getValue() {
    this.storage.setSecret('typed-secret', this.inputEl.value);
    return 'typed-secret';
  }
}

export class ProgressBarComponent extends mock.ProgressBarComponent {
  constructor(parent) {
    super(parent.createDiv('setting-progress-bar'));
    this.progressBar__.addClass('setting-progress-bar-inner');
    this.setValue(0);
  }
}

export class Setting extends mock.Setting {
  constructor(parent) {
    super(parent);
    this.settingEl.addClass('setting-item');
    this.infoEl.addClass('setting-item-info');
    this.nameEl.addClass('setting-item-name');
    this.descEl.addClass('setting-item-description');
    this.controlEl.addClass('setting-item-control');
    this.settingEl.append(this.controlEl);
  }
  add(Control, build) {
    build(new Control(this.controlEl));
    return this;
  }
  addButton = (build) => this.add(ButtonComponent, build);
  addDropdown = (build) => this.add(DropdownComponent, build);
  addToggle = (build) => this.add(ToggleComponent, build);
  addText = (build) => this.add(TextComponent, build);
  addTextArea = (build) => this.add(TextAreaComponent, build);
}

export class Notice extends mock.Notice {
  constructor(message) {
    super(message);
    this.containerEl.addClass('notice');
    // The mock shows a copy of a fragment, which would lose its listeners.
    this.messageEl.replaceChildren(message);
    document.querySelector('.notice-container').append(this.containerEl);
    this.containerEl.addEventListener('click', () => this.hide());
  }
  hide() {
    this.containerEl.detach();
  }
}

export class Menu extends mock.Menu {
  showAtMouseEvent({ clientX, clientY }) {
    const menu = document.body.createDiv({ cls: 'menu', attr: { style: `left: ${clientX}px; top: ${clientY}px` } });
    for (const item of this.menuItems__) {
      const row = menu.createDiv({ cls: 'menu-item', attr: { role: 'menuitem' } });
      if (item.icon__) setIcon(row.createDiv('menu-item-icon'), item.icon__);
      row.createDiv({ cls: 'menu-item-title', text: item.title__ });
      row.addEventListener('click', (event) => {
        menu.detach();
        item.onClick__(event);
      });
    }
    return this;
  }
}
