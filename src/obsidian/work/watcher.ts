import { Component, debounce, type TAbstractFile } from 'obsidian';
import { FOLDER } from '../../vault/folder';
import { inVaultFolder } from '../platform/paths';
import type { Services } from './services';

const SETTLE_MS = 750;
/** A dropped file is read only once it has been still for a few seconds. */
const RAW_SETTLE_MS = 4000;
const ROUND_MS = 60_000;

/** Turns Obsidian's events and the passing of time into refreshing and distilling. */
export class Watcher extends Component {
  private readonly distilSoon = debounce(() => this.distil(), SETTLE_MS);
  private readonly distilLater = debounce(() => this.distil(), RAW_SETTLE_MS, true);

  constructor(private readonly services: Services) {
    super();
  }

  /** Load it once the layout is ready: before that, Obsidian announces every existing file as created. */
  override onload(): void {
    const { app, typing, overview } = this.services;
    const { vault, workspace } = app;
    const onChange = ({ path }: TAbstractFile): void => this.changed(path);
    this.registerEvent(vault.on('create', onChange));
    this.registerEvent(vault.on('modify', onChange));
    this.registerEvent(vault.on('delete', onChange));
    this.registerEvent(vault.on('rename', ({ path }, oldPath) => [oldPath, path].forEach((one) => this.changed(one))));
    this.registerEvent(workspace.on('active-leaf-change', () => this.releaseTyped()));
    this.registerEvent(workspace.on('file-open', () => this.releaseTyped()));
    this.registerEvent(
      workspace.on('editor-change', (_, { file }) => {
        const typedIn = file && inVaultFolder(file.path);
        if (typedIn) typing.noted(typedIn);
      }),
    );
    // Recalls are counted outside the vault, and mostly while the user is in a terminal.
    this.registerDomEvent(window, 'focus', () => void overview.refresh());
    this.registerInterval(window.setInterval(() => this.round(), ROUND_MS));
    this.round();
  }

  override onunload(): void {
    for (const pending of [this.services.refresher, this.distilSoon, this.distilLater]) pending.cancel();
  }

  private distil(): Promise<void> {
    const { overview, distiller } = this.services;
    return overview.after('runner', () => distiller.whatIsDue());
  }

  /** Catches what no event announces: transcripts gone quiet, a wait that is over, and files that Obsidian missed. */
  private round(): void {
    this.releaseTyped();
    void this.services.refresher.flush().then(() => this.distil());
  }

  private changed(path: string): void {
    const file = path === FOLDER ? 'notes' : inVaultFolder(path);
    if (file === undefined || /^(records|prompts)(\/|$)/.test(file)) return;
    if (/^raw(\/|$)/.test(file)) {
      this.distilSoon();
      this.distilLater();
    } else this.services.refresher.markDirty();
  }

  private releaseTyped(): void {
    const { app, typing } = this.services;
    const released = typing.release(inVaultFolder(app.workspace.activeEditor?.file?.path ?? ''));
    if (released) this.changed(`${FOLDER}/${released}`);
  }
}
