import fs from 'node:fs';
import path from 'node:path';
import { namesIn } from '../../machine/files';
import { buildId, cachePath } from '../../machine/machine';
import { codeOf } from '../../text/errors';
import type { VaultFolder } from '../../vault/folder';
import { BlockFile } from './blocks';
import { termOf, type Manifest } from './format';
import { Segment } from './segment';

export const MANIFEST = 'manifest';

/** An update may remove a segment between the reading of the manifest and the opening of that segment. */
const OPEN_ATTEMPTS = 3;

export interface Store {
  manifest: Manifest;
  segments: Segment[];
}

/** Names a vault's indexes and vector files. */
export const vaultKey = ({ root }: VaultFolder): string => (termOf(root) >>> 0).toString(16);

/** Each vault and build has its own, so that neither `CASEBOOK_VAULT` nor another release disturbs it. */
export const indexFolder = (vaultFolder: VaultFolder): string =>
  cachePath(vaultFolder.machine, 'index', `${vaultKey(vaultFolder)}-${buildId()}`);

/** Removes the indexes that other releases have left of this vault. One that still runs builds its own again. */
export function removeOtherStores(vaultFolder: VaultFolder): void {
  const own = indexFolder(vaultFolder);
  for (const name of namesIn(path.dirname(own))) {
    if (name.startsWith(`${vaultKey(vaultFolder)}-`) && name !== path.basename(own))
      fs.rmSync(path.join(path.dirname(own), name), { recursive: true, force: true });
  }
}

export const closeStore = ({ segments }: Pick<Store, 'segments'>): void =>
  segments.forEach((segment) => segment.close());

/** Makes every process see the index as missing, so that the next update builds it afresh. */
export const discardStore = (vaultFolder: VaultFolder): void =>
  fs.rmSync(path.join(indexFolder(vaultFolder), MANIFEST), { force: true });

function readManifest(folder: string): Manifest {
  const blocks = new BlockFile(path.join(folder, MANIFEST));
  try {
    return blocks.json(0);
  } finally {
    blocks.close();
  }
}

/** Undefined when the index is missing or damaged. */
export function openStore(vaultFolder: VaultFolder): Store | undefined {
  const folder = indexFolder(vaultFolder);
  for (let attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
    const segments: Segment[] = [];
    try {
      const manifest = readManifest(folder);
      if (manifest.root !== vaultFolder.root) return undefined;
      for (const { name, dropped } of manifest.segments) {
        segments.push(new Segment(path.join(folder, name), name, dropped));
      }
      return { manifest, segments };
    } catch (error) {
      closeStore({ segments });
      if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'index-damaged') throw error;
    }
  }
  return undefined;
}
