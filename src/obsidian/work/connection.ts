import fs from 'node:fs';
import { FileSystemAdapter, type App } from 'obsidian';
import { ifPresent } from '../../machine/files';
import { openMachine, type Machine } from '../../machine/machine';
import { openNoteStore, type NoteStore } from '../../notes/note-store';
import { CasebookError } from '../../text/errors';
import { assertPresent, openVaultFolder } from '../../vault/folder';
import type { WritableVaultFolder } from '../../vault/writer';
import { requestFetch } from '../platform/request-fetch';
import { obsidianWriter } from '../platform/vault-writer';
import { t } from '../strings';

/** Local storage is per device and never synced. It holds the secret's name, and Obsidian holds the secret. */
const SECRET_NAME = 'casebook-secret';

const realPath = (folder: string): string | undefined => ifPresent(() => fs.realpathSync.native(folder));

/** This vault's tie to the machine. The configuration is read for every use, since the command line changes it too. */
export class Connection {
  private opened?: { vaultFolder: WritableVaultFolder; noteStore?: Promise<NoteStore> };

  constructor(private readonly app: App) {}

  get vaultPath(): string {
    const { adapter } = this.app.vault;
    return adapter instanceof FileSystemAdapter ? adapter.getBasePath() : '';
  }

  get secretName(): string {
    return (this.app.loadLocalStorage(SECRET_NAME) as string | null) ?? '';
  }

  set secretName(name: string | null) {
    this.app.saveLocalStorage(SECRET_NAME, name || null);
  }

  /** What a model call needs from Obsidian. */
  credentials(): { apiKey?: string; fetch: typeof fetch } {
    const { secretName } = this;
    return { apiKey: (secretName && this.app.secretStorage.getSecret(secretName)) || undefined, fetch: requestFetch };
  }

  isHere({ config }: Machine): boolean {
    if (config.vault === '') return false;
    return config.vault === this.vaultPath || realPath(config.vault) === realPath(this.vaultPath);
  }

  /** Throws unless this very vault is the connected one, so that a second vault never writes or pays. */
  assertHere(machine = openMachine()): void {
    if (!machine.config.vault) throw new CasebookError('unconnected', t.connection.none);
    if (!this.isHere(machine)) throw new CasebookError('elsewhere', t.connection.elsewhere(machine.config.vault));
  }

  vaultFolder(): WritableVaultFolder {
    const machine = openMachine();
    this.assertHere(machine);
    const place = openVaultFolder(machine);
    assertPresent(place);
    if (this.opened?.vaultFolder.root !== place.root) {
      this.opened = { vaultFolder: { ...place, writer: obsidianWriter(this.app, place) } };
    }
    return Object.assign(this.opened.vaultFolder, { machine });
  }

  /** This vault's folder, connected or not. Only for taking back what was installed, which a disconnection leaves. */
  ownFolder(): WritableVaultFolder {
    const machine = openMachine();
    const place = openVaultFolder({ ...machine, config: { ...machine.config, vault: this.vaultPath } });
    return { ...place, writer: obsidianWriter(this.app, place) };
  }

  /** Opened once. Each refresh reloads it. */
  async noteStore(): Promise<NoteStore> {
    const vaultFolder = this.vaultFolder();
    const opened = this.opened ?? { vaultFolder };
    return (opened.noteStore ??= openNoteStore(vaultFolder).catch((error: unknown) => {
      opened.noteStore = undefined;
      throw error;
    }));
  }
}
