// A window with one visible main pane and a right sidebar, in which leaves really make their views.
import * as mock from 'obsidian-test-mocks/obsidian';
import { setIcon } from './components';

export class ItemView extends mock.ItemView {
  constructor(leaf) {
    super(leaf);
    // As in the real app, this comes before a subclass has any field.
    this.containerEl.dataset.type = this.getViewType();
    this.containerEl.addClass('workspace-leaf-content');
    this.contentEl.addClass('view-content');
  }
}

/** A note as its source text, in the mock's editor. */
export class MarkdownView extends ItemView {
  editor = new mock.MarkdownView(this.leaf).editor;
  file = null;
  getViewType() {
    return 'markdown';
  }
  getDisplayText = () => this.file?.basename ?? '';

  async setState({ file }) {
    this.file = this.app.vault.getFileByPath(file);
    this.editor.setValue(await this.app.vault.read(this.file));
    this.contentEl.createEl('pre', { cls: 'markdown-source-view', text: this.editor.getValue() });
  }
}

export class Workspace extends mock.Events {
  creators = new Map([['markdown', (leaf) => new MarkdownView(leaf)]]);
  leaves = [];
  activeLeaf = null;
  layoutReady = false;
  waiting = [];

  constructor(app) {
    super();
    this.app = app;
    const frame = document.body.createDiv('workspace');
    this.ribbonEl = frame.createDiv('workspace-ribbon');
    this.panes = {
      main: frame.createDiv('workspace-pane mod-root'),
      right: frame.createDiv('workspace-pane mod-right'),
    };
  }
  onLayoutReady(callback) {
    if (this.layoutReady) callback();
    else this.waiting.push(callback);
  }
  finishLayout() {
    this.layoutReady = true;
    for (const callback of this.waiting.splice(0)) callback();
  }
  getLeavesOfType = (type) => this.leaves.filter(({ view }) => view?.getViewType() === type);
  getActiveViewOfType = (Type) => (this.activeLeaf?.view instanceof Type ? this.activeLeaf.view : null);
  getActiveFile = () => this.activeEditor?.file ?? null;
  get activeEditor() {
    return this.getActiveViewOfType(MarkdownView);
  }

  getLeaf(_where, side = 'main') {
    const leaf = Object.assign(new mock.WorkspaceLeaf(this.app), {
      side,
      openFile: (file, { eState } = {}) => {
        window.openedAtLine = eState?.line;
        return leaf.setViewState({ type: 'markdown', state: { file: file.path } });
      },
      setViewState: async ({ type, state = {} }) => {
        leaf.view = this.creators.get(type)(leaf);
        await this.revealLeaf(leaf);
        leaf.view.load();
        await leaf.view.onOpen();
        await leaf.view.setState(state, {});
        await this.revealLeaf(leaf);
      },
      detach: () => {
        this.leaves.remove(leaf);
        leaf.view.onClose();
        leaf.view.unload();
        if (leaf.view.containerEl.isConnected) this.panes[side].empty();
      },
    });
    this.leaves.push(leaf);
    return leaf;
  }
  async ensureSideLeaf(type, side) {
    const leaf = this.getLeavesOfType(type)[0] ?? this.getLeaf(true, side);
    await (leaf.view ? this.revealLeaf(leaf) : leaf.setViewState({ type }));
    return leaf;
  }
  async revealLeaf(leaf) {
    this.activeLeaf = leaf;
    this.trigger('active-leaf-change', leaf);
    const pane = this.panes[leaf.side];
    if (!leaf.view.containerEl.isConnected) pane.replaceChildren(createDiv('workspace-tabs'), leaf.view.containerEl);
    pane.firstChild.empty();
    const tab = pane.firstChild.createDiv('workspace-tab-header');
    if (leaf.side === 'main') tab.setText(leaf.view.getDisplayText());
    else setIcon(tab, leaf.view.getIcon());
  }
}
