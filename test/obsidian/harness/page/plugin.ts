// A plugin whose contributions appear in the window, and go when it is unloaded.
import * as mock from 'obsidian-test-mocks/obsidian';
import { setIcon } from './components';

export class Plugin extends mock.Plugin {
  addStatusBarItem() {
    const item = document.querySelector('.status-bar').createDiv('status-bar-item');
    this.register(() => item.detach());
    return item;
  }
  addRibbonIcon(icon, title, onClick) {
    const button = this.app.workspace.ribbonEl.createDiv({ cls: 'clickable-icon', attr: { 'aria-label': title } });
    setIcon(button, icon);
    button.addEventListener('click', onClick);
    this.register(() => button.detach());
    return button;
  }
  addSettingTab(tab) {
    super.addSettingTab(tab);
    tab.update();
  }
  registerView(type, create) {
    const { workspace } = this.app;
    workspace.creators.set(type, create);
    this.register(() => workspace.getLeavesOfType(type).forEach((leaf) => leaf.detach()));
  }
}
