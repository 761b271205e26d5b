import type { Upkeep } from '../src/recall/session/consult';
import type { VaultFolder } from '../src/vault/folder';

/** A command hook cannot watch the notes, so it goes by their folders' times. */
export const coldUpkeep = (vaultFolder: VaultFolder): Upkeep => ({
  isBehind: (index) => index.isStale(),
  catchUp: async (changed) => (await import('./catch-up')).catchUp(vaultFolder, changed),
});
