import { readFile } from '../vault/folder';
import { isUnchanged, statFile, type FileEntry } from '../vault/listing';
import type { WritableVaultFolder } from '../vault/writer';
import { rewrite } from './edit';

/** Writes digests and hubs, and can tell afterwards whether anybody else did. */
export class PageWriter {
  private readonly written = new Map<string, FileEntry | undefined>();

  constructor(private readonly vaultFolder: WritableVaultFolder) {}

  async rewrite(file: string, change: (text: string | undefined) => string | undefined): Promise<void> {
    let changed: string | undefined;
    await rewrite(this.vaultFolder, file, (text) => {
      const wanted = change(text);
      changed = wanted === text ? undefined : wanted;
      return wanted;
    });
    if (changed === undefined) return;
    // In this order, an edit that follows the write cannot pass for it.
    const entry = statFile(this.vaultFolder, file);
    if (readFile(this.vaultFolder, file) === changed) this.written.set(file, entry);
  }

  /** Whether its own writes are all that sets the two listings apart. */
  explains(before: FileEntry[], after: FileEntry[]): boolean {
    const expected = new Map([...before.map((file) => [file.path, file] as const), ...this.written]);
    return after.length === expected.size && after.every((file) => isUnchanged(expected.get(file.path), file));
  }
}
