import fs from 'node:fs';
import { ifPresent } from '../../src/machine/files';
import { absolute, type VaultFolder } from '../../src/vault/folder';

/** The folders whose files decide what is recalled, and the root, which holds the digests. */
const WATCHED = /^(notes|projects)(\/|$)/;
const DIGEST = /^[^/]+\.md$/;

/** A system may give a deleted folder's number to the next new one, but not its time of birth. */
function identityOf(folder: string): string | undefined {
  const stats = ifPresent(() => fs.statSync(folder));
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

/**
 * Reports each change of a note, project hub or digest. It takes one watch a folder: Node's own recursive
 * mode takes one a file on Linux.
 */
export class NoteWatcher {
  private readonly watches = new Map<string, fs.FSWatcher>();
  private readonly identity?: string;

  constructor(
    private readonly vaultFolder: VaultFolder,
    private readonly onChange: () => void,
  ) {
    this.identity = identityOf(vaultFolder.root);
    this.watch('');
  }

  /** A watch stays with a folder that is moved or deleted, and hears nothing of the one that takes its place. */
  get isReplaced(): boolean {
    return identityOf(this.vaultFolder.root) !== this.identity;
  }

  close(): void {
    for (const watch of this.watches.values()) watch.close();
  }

  private watch(folder: string): void {
    try {
      const watch = fs.watch(absolute(this.vaultFolder, folder), { persistent: false }, (_, name) =>
        this.notice(folder, name),
      );
      this.watches.set(folder, watch.on('error', this.onChange));
      const entries = fs.opendirSync(absolute(this.vaultFolder, folder));
      for (let entry = entries.readSync(); entry; entry = entries.readSync()) {
        const path = folder ? `${folder}/${entry.name}` : entry.name;
        // The listing of notes follows a link only at the top.
        const isFolder = entry.isDirectory() || (!folder && entry.isSymbolicLink());
        if (isFolder && !entry.name.startsWith('.') && WATCHED.test(path)) this.watch(path);
      }
      entries.closeSync();
    } catch {
      // The system has refused a watch, as at its limit. Each event still checks the folders' times and its own hits.
    }
  }

  private notice(folder: string, name: string | null): void {
    if (name === null) return this.onChange();
    const path = folder ? `${folder}/${name}` : name;
    if (name.startsWith('.') || !(WATCHED.test(path) || DIGEST.test(path))) return;
    const isFolder =
      !path.endsWith('.md') && ifPresent(() => fs.statSync(absolute(this.vaultFolder, path)).isDirectory());
    if (!isFolder && !this.watches.has(path)) return this.onChange();

    // A folder has come, gone or been replaced, and with it any watch below it.
    for (const [watched, watch] of this.watches) {
      if (watched !== path && !watched.startsWith(`${path}/`)) continue;
      watch.close();
      this.watches.delete(watched);
    }
    if (isFolder) this.watch(path);
    this.onChange();
  }
}
