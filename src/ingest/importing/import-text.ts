import { parseSlice } from '../../capture/slice/format';
import { CasebookError } from '../../text/errors';
import { parseDocument } from '../../vault/frontmatter';
import type { WritableVaultFolder } from '../../vault/writer';
import { readMarkdown, tidied } from '../formats/markdown';
import { prepare, readingOf } from '../prepare';
import { scanRaw } from '../scan';
import { ImportedSources } from './imported-sources';

/** Puts a note or a selection at the front of the queue, and returns its path under `raw/`. */
export async function importText(
  vaultFolder: WritableVaultFolder,
  { title, text }: { title: string; text: string },
): Promise<string> {
  const file = parseDocument(text);
  const slice = parseSlice(file);
  const reading = slice ? readingOf(slice) : readMarkdown(tidied(file), title);
  const prepared = await prepare(vaultFolder.machine, reading, { name: title, modified: Date.now() });
  if (!prepared) throw new CasebookError('empty', 'There is no text to distil. Select some, or open another note.');
  const { sources } = await scanRaw(vaultFolder, { explicit: true });
  return new ImportedSources(vaultFolder, sources).add(prepared, file.properties, 'saved');
}
