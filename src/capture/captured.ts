import type { VaultFolder } from '../vault/folder';
import { appendRecord, readRecords } from '../vault/records';
import { CapturedEvents, type Captured } from './captured-events';
import { readOptOuts } from './privacy/opt-outs';
import { findSlice, recordedPath } from './slice/name';
import type { Cut, SliceContext } from './slice/slicer';

export function recordCapture(vaultFolder: VaultFolder, slice: string, { sessionId, ids }: Cut): void {
  appendRecord<Captured>(vaultFolder, 'captures', {
    event: 'captured',
    session: sessionId,
    slice: recordedPath(slice),
    ids: ids.join(' '),
  });
}

/** Oldest first. */
export const slicesOfSession = (vaultFolder: VaultFolder, sessionId: string): string[] =>
  readRecords<Captured>(vaultFolder, 'captures').flatMap(({ session, slice }) =>
    session === sessionId ? (findSlice(vaultFolder, slice) ?? slice) : [],
  );

/** Read once for any number of transcripts. */
export async function openSliceContext(vaultFolder: VaultFolder, project?: string): Promise<SliceContext> {
  const captured = new CapturedEvents(vaultFolder);
  // A record of a newer Casebook then stops the whole batch, and is not blamed on one transcript.
  await captured.coverSince(Date.now());
  return { machine: vaultFolder.machine, optOuts: await readOptOuts(vaultFolder, project), captured };
}
