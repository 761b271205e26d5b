import type { Turn } from '../../capture/turn';
import { CasebookError, codeOf } from '../../text/errors';
import { absolute, type VaultFolder } from '../../vault/folder';
import { statFile } from '../../vault/listing';
import { isZip } from '../export-zip';
import { safeInPieces, safeTurn } from '../prepare';
import { readExported } from '../read-file';
import type { Source, SourceEntry } from '../source';
import { droppedSource, rawParts } from './parts';

type Listed = Pick<SourceEntry, 'path' | 'hash' | 'range' | 'date'>;

async function readAgain(vaultFolder: VaultFolder, { path, hash, range }: Listed): Promise<Source | undefined> {
  const file = statFile(vaultFolder, path);
  // A zip's conversations are read from the copies that a run makes of them.
  if (!file || isZip(path)) return undefined;
  if (range) {
    const reading = readExported(absolute(vaultFolder, path), range);
    return reading && (await droppedSource(vaultFolder, file, reading)).source;
  }
  for await (const { source } of rawParts(vaultFolder, file)) if (source?.hash === hash) return source;
  return undefined;
}

/** Reads only this source, also from an export of thousands. Throws `source-changed` if it is no longer as scanned. */
export async function loadSource(vaultFolder: VaultFolder, entry: Listed): Promise<Source> {
  const source = await readAgain(vaultFolder, entry).catch(() => undefined);
  if (source?.hash !== entry.hash) {
    throw new CasebookError(
      'source-changed',
      `${entry.path} has changed since it was listed. The next run reads it again.`,
    );
  }
  // A file may be dated by its time, which adding its missing properties has changed since.
  if (source.arrival === 'dropped') return { ...source, date: entry.date };
  // A slice was redacted when it was cut, but the user may have typed into it since.
  const turns: Turn[] = [];
  for (const turn of source.turns)
    turns.push({ ...safeTurn({ ...turn, text: '' }), text: await safeInPieces(turn.text) });
  return { ...source, turns };
}

/** Undefined for a source that was edited or deleted since it was listed. */
export const loadIfUnchanged = (vaultFolder: VaultFolder, entry: Listed): Promise<Source | undefined> =>
  loadSource(vaultFolder, entry).catch((error: unknown) => {
    if (codeOf(error) === 'source-changed') return undefined;
    throw error;
  });
