// What came of the sources that are finished.
import { withheldBy } from '../../history/withheld';
import type { SourceEntry } from '../../ingest/scan';
import type { Machine } from '../../machine/machine';
import type { Recorded } from '../../vault/records';
import type { Outcome } from '../runner/source';
import type { Finished, SourceRecords } from './history';

/** How many of the latest sources status lists. */
export const RECENT = 20;

export type Ended = Pick<Outcome, 'path' | 'title'> &
  Pick<Recorded<Finished>, 'at' | 'skipped' | 'lessons' | 'dropped'>;

export const briefly = ({ title, path, status }: Outcome['lessons'][number]): Outcome['lessons'][number] => ({
  title,
  path,
  status,
});

/** Newest first. */
export function endedSources(machine: Machine, entries: SourceEntry[], history: SourceRecords): Ended[] {
  const seen = new Set<string>();
  const isWithheld = withheldBy(machine);
  return entries
    .flatMap((entry): Ended | [] => {
      const { hash, path, title } = entry;
      const { finished } = history.of(hash);
      if (!finished) return isWithheld(entry) ? { path, title, at: entry.date, skipped: 'excluded' } : [];
      const { at, skipped, lessons, dropped } = finished;
      if (seen.has(hash)) return { path, title, at, skipped: 'duplicate' };
      seen.add(hash);
      return { path, title, at, skipped, lessons, dropped };
    })
    .sort((a, b) => (a.at > b.at ? -1 : Number(a.at < b.at)));
}
