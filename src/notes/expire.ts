import type { Source } from '../ingest/source';
import { DAY_MS } from '../text/dates';
import { statFile } from '../vault/listing';
import type { NoteStore } from './note-store';
import { trashSources } from './links/sources';

type Processed = Pick<Source, 'path' | 'date' | 'sessionId' | 'arrival'>;

/**
 * Moves slices older than `expireSlicesDays` to the trash, and returns their paths. `processed` are the sources that
 * are done with. A file that the user dropped into `raw/` is never taken, and the lessons keep their quotes.
 */
export async function expireSlices(noteStore: NoteStore, processed: Processed[]): Promise<string[]> {
  const { vaultFolder } = noteStore;
  const days = vaultFolder.machine.config.expireSlicesDays;
  const limit = Date.now() - days * DAY_MS;
  const expired = processed
    .filter(
      ({ sessionId, arrival, date }) => days > 0 && sessionId && arrival !== 'dropped' && Date.parse(date) < limit,
    )
    .map(({ path }) => path)
    .filter((path) => statFile(vaultFolder, path));
  if (expired.length > 0) await noteStore.exclusively(() => trashSources(noteStore, expired));
  return expired;
}
