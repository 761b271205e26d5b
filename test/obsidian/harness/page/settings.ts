// Declarative settings, whose `control` rows the mock refuses to draw.
import * as mock from 'obsidian-test-mocks/obsidian';
import { SecretComponent, Setting } from './components';

const isOn = (flag = true) => (typeof flag === 'function' ? flag() : flag);

function addControl(tab, setting, { type, key, options, placeholder = '', validate }) {
  async function change(value) {
    const error = await validate?.(value);
    setting.setErrorMessage(error || null);
    if (!error) await tab.setControlValue(key, value);
  }
  const value = tab.getControlValue(key);
  const text = (input) => input.setPlaceholder(placeholder).setValue(value).onChange(change);
  const draw = {
    toggle: () => setting.addToggle((toggle) => toggle.setValue(value).onChange(change)),
    dropdown: () => setting.addDropdown((menu) => menu.addOptions(options).setValue(value).onChange(change)),
    text: () => setting.addText(text),
    textarea: () => setting.addTextArea(text),
    number: () => setting.addText((input) => (text(input).onChange((n) => change(Number(n))).inputEl.type = 'number')),
    secret: () => text(new SecretComponent(tab.app, setting.controlEl)),
  };
  draw[type]();
}

export class PluginSettingTab extends mock.PluginSettingTab {
  update() {
    super.update();
    if (this.containerEl.isConnected) this.draw__();
  }
  draw__() {
    this.containerEl.empty();
    for (const item of this.settingItems.filter(({ visible }) => isOn(visible))) {
      const group = this.containerEl.createDiv('setting-group');
      if (item.heading) new Setting(group).setName(item.heading).setHeading();
      const rows = group.createDiv('setting-items');
      for (const { name, desc = '', visible, control, render } of item.items ?? [item]) {
        if (!isOn(visible)) continue;
        const setting = new Setting(rows).setName(name).setDesc(desc);
        if (control) addControl(this, setting, control);
        render?.(setting);
      }
    }
  }
}
