import { loadIfUnchanged } from '../ingest/raw/load-source';
import type { SourceEntry } from '../ingest/source';
import type { VaultFolder } from '../vault/folder';
import { openCache } from './cache';
import { meetingsIn, type Meeting } from './meetings';

/** The meetings of each source, worked out once. Its file holds only hashes. */
export interface MeetingCache {
  of(entry: SourceEntry): Promise<Meeting[]>;
}

/** Drops what is kept for any source that is not among `sources`. */
export async function openMeetingCache(vaultFolder: VaultFolder, sources: SourceEntry[]): Promise<MeetingCache> {
  const cache = await openCache<Meeting[]>(vaultFolder.machine, 'meetings');
  cache.keepOnly(sources.map(({ hash }) => hash));
  return {
    async of(entry) {
      const source = cache.get(entry.hash) ? undefined : await loadIfUnchanged(vaultFolder, entry);
      if (source) cache.set(entry.hash, meetingsIn(source.turns));
      return cache.get(entry.hash) ?? [];
    },
  };
}
