import { withoutPrivate } from '../src/capture/privacy/private';
import { fenceImports } from '../src/notes/digest/fence-imports';
import { readFile, type VaultFolder } from '../src/vault/folder';

/** Longer than for any other refresh, because going on means a leak. Claude Code gives a prompt's hook 30 seconds. */
const PATIENCE_MS = 25_000;

const isUnsafe = (text = ''): boolean =>
  withoutPrivate(text) !== text || (text.includes('@') && fenceImports(text) !== text);

/** If `<private>` text or an `@path` has been typed into an imported digest, waits for the refresh that deals with it. */
export async function secureDigests(vaultFolder: VaultFolder): Promise<void> {
  if (!['gotchas.md', 'knowledge.md'].some((digest) => isUnsafe(readFile(vaultFolder, digest)))) return;
  const [{ refreshInChild }, { setTimeout: sleep }] = [
    await import('./refresh-in-child'),
    await import('node:timers/promises'),
  ];
  await Promise.race([refreshInChild(vaultFolder), sleep(PATIENCE_MS)]);
}
