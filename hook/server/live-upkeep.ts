import path from 'node:path';
import { clearTimeout, setTimeout } from 'node:timers';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock, type Release } from '../../src/machine/lock';
import { indexFolder } from '../../src/recall/index/store';
import type { NoteIndex } from '../../src/recall/note-index';
import type { Upkeep } from '../../src/recall/session/consult';
import type { VaultFolder } from '../../src/vault/folder';
import { startDetached } from '../start-runner';
import { NoteWatcher } from './watcher';

const PATIENCE_MS = 2000;
/** An editor saves every few seconds while someone types. */
const SETTLE_MS = 5000;
/** Past this, one comparison of every note is cheaper than a list. */
const MANY_CHANGES = 200;

/** Keeps the index fresh for a server. Whatever looks at every note runs in a child, so that the server stays small. */
export class LiveUpkeep implements Upkeep {
  private readonly watcher: NoteWatcher;
  private readonly changed = new Set<string>();
  private hasLostTrack = false;
  private comparing?: Promise<void>;
  private patience?: Promise<void>;
  /** The update that an event is waiting for. Events that arrive beside it wait for it too. */
  private updating?: Promise<void>;
  private settling?: ReturnType<typeof setTimeout>;
  private tendingLock?: Release;

  constructor(private readonly vaultFolder: VaultFolder) {
    this.watcher = new NoteWatcher(vaultFolder, (path) => this.notice(path));
    // Notes may have been edited while no session was watching.
    this.compareAll();
  }

  watches(vaultFolder: VaultFolder): boolean {
    return vaultFolder.root === this.vaultFolder.root && !this.watcher.isReplaced;
  }

  isBehind(index: NoteIndex): boolean {
    const isKnownBehind = this.changed.size > 0 || this.hasLostTrack || (this.patience ?? this.updating) !== undefined;
    return isKnownBehind || (!this.watcher.isReliable && index.isStale());
  }

  async catchUp(stale: string[] = []): Promise<void> {
    for (const path of stale) this.changed.add(path);
    const isFirst = !this.updating;
    while (this.updating) await this.updating;
    // With no change to explain it, the index is missing or the watcher has failed.
    if (isFirst && !this.comparing && this.changed.size === 0) this.hasLostTrack = true;
    await (this.updating = this.update().finally(() => (this.updating = undefined)));
  }

  /** Waits for a running comparison of every note, however long it takes. */
  async finishComparing(): Promise<void> {
    await this.comparing;
  }

  close(): void {
    this.watcher.close();
    clearTimeout(this.settling);
    this.tendingLock?.();
  }

  private async update(): Promise<void> {
    await this.patience;
    if (this.hasLostTrack && !this.comparing) {
      this.compareAll();
      await this.patience;
    }
    const changed = [...this.changed];
    this.changed.clear();
    if (changed.length === 0) return;
    try {
      await (await import('../catch-up')).catchUp(this.vaultFolder, changed);
    } catch (error) {
      this.hasLostTrack = true;
      throw error;
    }
  }

  private compareAll(): void {
    this.hasLostTrack = false;
    this.comparing = startDetached(this.vaultFolder.machine, ['reindex', '--changed', '--index-only']).then(() => {
      this.comparing = undefined;
      this.tendSoon();
    });
    // Events wait for one comparison only so long, however many of them come.
    this.patience = Promise.race([this.comparing, sleep(PATIENCE_MS, undefined, { ref: false })]).then(() => {
      this.patience = undefined;
    });
  }

  private notice(path: string | undefined): void {
    if (path === undefined || this.changed.size >= MANY_CHANGES) this.hasLostTrack = true;
    else this.changed.add(path);
    this.tendSoon();
  }

  /** With Obsidian closed nobody else regenerates the digests after an edit. Of a vault's ten servers, one does. */
  private tendSoon(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      try {
        this.tendingLock ??= tryLock(
          this.vaultFolder.machine,
          `tending-${path.basename(indexFolder(this.vaultFolder))}`,
        );
        if (this.tendingLock) void startDetached(this.vaultFolder.machine, ['reindex', '--changed']);
      } catch {
        // A disk that takes no lock takes no digest either. The next change tries again.
      }
    }, SETTLE_MS).unref();
  }
}
