// The page's entry point: builds the app, and puts `harness` on the window for launch.ts to drive.

import * as mock from 'obsidian-test-mocks/obsidian';
import { setup } from 'obsidian-test-mocks/setup';
import manifest from '../../../../manifest.json';
import { host, openEvents, overhead } from '../bridge/client';
import { installBuffer } from './buffer';
import * as components from './components';
import { GraphView } from './graph-view';
import * as modals from './modals';
import { installNode } from './node';
import { Plugin } from './plugin';
import { clock, timeKeystrokes, trackLeftovers, watchTasks } from './probes';
import { PluginSettingTab } from './settings';
import { diskAdapter, mendVault, normalizePath } from './vault';
import { ItemView, MarkdownView, Workspace } from './workspace';

async function requestUrl(request) {
  const response = await host.request(request);
  if (response.status >= 400 && request.throw !== false) throw new Error(`Request failed, status ${response.status}`);
  return { ...response, arrayBuffer: new TextEncoder().encode(response.text).buffer };
}

function createApp(fs, { vault, secrets, localStorage }) {
  const app = mock.App.create__(diskAdapter(fs, vault), 'harness');
  app.workspace = new Workspace(app);
  app.workspace.creators.set('graph', (leaf) => new GraphView(leaf));
  app.graphOptions = { search: '', colorGroups: [] };
  const setSecret = app.secretStorage.setSecret.bind(app.secretStorage);
  app.secretStorage.setSecret = (id, secret) => {
    if (!/^[a-z0-9-]+$/.test(id)) throw new Error(`Invalid secret id "${id}".`);
    setSecret(id, secret);
  };
  for (const entry of Object.entries(secrets)) app.secretStorage.setSecret(...entry);
  for (const entry of Object.entries(localStorage)) app.saveLocalStorage(...entry);
  return app;
}

window.start = async (options) => {
  window.global = window;
  installBuffer();
  setup();
  await openEvents();
  const requireNode = installNode();
  const app = createApp(requireNode('fs'), options);
  const lag = mendVault(app.vault, requireNode('fs'), options.vault);
  const { workspace } = app;
  document.documentElement.lang = options.language;
  document.body.addClass(`theme-${options.theme}`);
  document.body.createDiv('status-bar');
  document.body.createDiv('notice-container');
  window.addEventListener('keydown', (event) =>
    (modals.openModals.at(-1) ?? workspace.activeLeaf?.view)?.scope?.handle(event),
  );

  const obsidian = {
    ...{
      ...mock,
      ...components,
      ...modals,
      ItemView,
      MarkdownView,
      Plugin,
      PluginSettingTab,
      normalizePath,
      requestUrl,
    },
    getLanguage: () => options.language,
    Platform: { ...mock.Platform, isWin: false, isLinux: true },
  };
  const appListeners = () => [app.vault, workspace].flatMap((events) => Object.values(events._).flat()).length;
  const ownListeners = appListeners();
  const leftovers = trackLeftovers();
  let plugin;

  window.harness = {
    ...{ app, lag, overhead, timeKeystrokes, watchTasks },
    /** Evaluates a `main.js` as Obsidian does, and says how long that and `onload` took. */
    async load(source) {
      const started = clock();
      const module = { exports: {} };
      const require = (name) => (name === 'obsidian' ? obsidian : requireNode(name));
      // The plugin paces its loops by this clock. By the page's own, it would pause far more often than in Obsidian.
      const performance = { now: clock };
      new Function('require', 'module', 'exports', 'performance', `${source}\n//# sourceURL=plugin:casebook`)(
        require,
        module,
        module.exports,
        performance,
      );
      const [evaluated, callsBefore] = [clock(), overhead.calls];
      plugin = new module.exports.default(app, manifest);
      plugin.loaded__ = true;
      await plugin.onload();
      plugin.children__.forEach((child) => child.load());
      return { evaluateMs: evaluated - started, onloadMs: clock() - evaluated, calls: overhead.calls - callsBefore };
    },
    userEnables: () => plugin.onUserEnable(),
    userReturns: () => void window.dispatchEvent(new Event('focus')),
    unload: () => plugin.unload(),
    leftovers: () => ({
      ...leftovers(),
      appListeners: appListeners() - ownListeners,
      children: host.childCount(),
      modals: modals.openModals.length,
    }),
    isAvailable: (id) => plugin.commands__.get(id).checkCallback?.(true) ?? true,
    command(id) {
      const { callback, checkCallback } = plugin.commands__.get(id);
      if (!callback && !checkCallback(true)) throw new Error(`The command "${id}" is not available.`);
      (callback ?? checkCallback)(false);
    },
    open: (path) => workspace.getLeaf().openFile(app.vault.getFileByPath(path)),
    fileMenu(path) {
      const menu = new components.Menu();
      workspace.trigger('file-menu', menu, app.vault.getAbstractFileByPath(path), 'file-explorer-context-menu');
      menu.showAtMouseEvent({ clientX: 80, clientY: 80 });
    },
    openSettings() {
      const [tab] = plugin.settingTabs__;
      tab.containerEl.addClass('vertical-tab-content');
      workspace.panes.main.replaceChildren(tab.containerEl);
      tab.update();
    },
  };
};
