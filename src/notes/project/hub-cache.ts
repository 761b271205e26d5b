// Loading the YAML parser for a few hubs would be a fifth of the time of a command.
import { readJson, writeJson } from '../../machine/files';
import { buildId, cachePath } from '../../machine/machine';
import type { VaultFolder } from '../../vault/folder';
import { statFile } from '../../vault/listing';

/** What `read` made of these files, for as long as none has another size or time. */
export function cachedHubs<Hub>(vaultFolder: VaultFolder, files: string[], read: (file: string) => Hub): Hub[] {
  const cacheFile = cachePath(vaultFolder.machine, 'hubs.json');
  const stamp = JSON.stringify([buildId(), vaultFolder.root, files.map((file) => statFile(vaultFolder, file) ?? file)]);
  const cached = readJson<{ stamp: string; hubs: Hub[] } | null>(cacheFile);
  if (cached?.stamp === stamp) return cached.hubs;
  const hubs = files.map(read);
  try {
    writeJson(cacheFile, { stamp, hubs });
  } catch {
    // Reading must go on when the disk is full.
  }
  return hubs;
}
