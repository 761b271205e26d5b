import { Plugin } from 'obsidian';
import { addCommands } from './obsidian/commands';
import { REVIEW, ReviewView } from './obsidian/review/review-view';
import { askToConnect } from './obsidian/setup/connect-dialog';
import { SettingsTab } from './obsidian/setup/settings-tab';
import { openSidebar, SIDEBAR } from './obsidian/sidebar/open';
import { SidebarView } from './obsidian/sidebar/sidebar-view';
import { addStatusBar } from './obsidian/status-bar';
import { t } from './obsidian/strings';
import { attempt } from './obsidian/ui/elements';
import { createServices } from './obsidian/work/services';
import { Watcher } from './obsidian/work/watcher';

export default class CasebookPlugin extends Plugin {
  private readonly services = createServices(this.app);

  /** Only registers: no file is read before the layout is ready. */
  override onload(): void {
    const { app, services } = this;
    this.registerView(SIDEBAR, (leaf) => new SidebarView(leaf, services));
    this.registerView(REVIEW, (leaf) => new ReviewView(leaf, services));
    this.addRibbonIcon('book-marked', t.openCasebook, () => attempt(() => openSidebar(app)));
    this.addSettingTab(new SettingsTab(this, services));
    addStatusBar(this, services);
    addCommands(this, services);
    app.workspace.onLayoutReady(() => this.addChild(new Watcher(services)));
  }

  override onUserEnable(): void {
    const { app, overview } = this.services;
    attempt(async () => {
      await Promise.all([openSidebar(app), overview.refresh()]);
      if (overview.snapshot.state === 'unconnected') askToConnect(this.services);
    });
  }

  override onunload(): void {
    const { dialogs, jobs, overview } = this.services;
    for (const service of [dialogs, jobs, overview]) service.close();
  }
}
