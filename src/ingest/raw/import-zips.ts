import { absolute } from '../../vault/folder';
import type { FileEntry } from '../../vault/listing';
import type { WritableVaultFolder } from '../../vault/writer';
import { ImportedSources } from '../importing/imported-sources';
import { prepare } from '../prepare';
import { resultsIn, nameOf, type FileResult } from '../read-file';
import type { SourceEntry } from '../source';
import { folderProject } from './parts';

/** The scan has already listed what cannot be read. */
async function* readableResults(file: string): AsyncGenerator<FileResult> {
  try {
    yield* resultsIn(file);
  } catch {
    return;
  }
}

/** One conversation of a zip cannot be read without unpacking all before it, so a dropped zip is imported, once. */
export async function importZips(
  vaultFolder: WritableVaultFolder,
  zips: FileEntry[],
  present: SourceEntry[],
  signal?: AbortSignal,
): Promise<void> {
  const imported = new ImportedSources(vaultFolder, present);
  for (const { path, modified } of zips) {
    for await (const fileResult of readableResults(absolute(vaultFolder, path))) {
      signal?.throwIfAborted();
      if (fileResult.type !== 'reading') continue;
      const reading = { ...fileResult.reading, project: folderProject(path) };
      const prepared = await prepare(vaultFolder.machine, reading, { name: nameOf(path), modified });
      if (prepared) await imported.addNew(prepared);
    }
  }
}
