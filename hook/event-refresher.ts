import type { Refresher } from '../src/recall/find-lessons';
import type { VaultFolder } from '../src/vault/folder';
import type { Host } from './host';

/** After this long an event uses the index as it is, and the refresh finishes in the background. */
const PATIENCE_MS = 3000;

/** A command hook cannot watch the notes, so it goes by their folders' times. */
const unwatched = (vaultFolder: VaultFolder): Refresher => ({
  isBehind: (index) => index.isStale(),
  flush: async () => (await import('./refresh-in-child')).refreshInChild(vaultFolder),
});

export function eventRefresher(host: Host, vaultFolder: VaultFolder): Refresher {
  const refresher = (host.refresher ?? unwatched)(vaultFolder);
  return {
    isBehind: (index) => refresher.isBehind(index),
    async flush() {
      const { setTimeout: sleep } = await import('node:timers/promises');
      await Promise.race([refresher.flush(), sleep(PATIENCE_MS)]);
    },
  };
}
