import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SliceContext } from '../../capture/slice/slicer';
import { pacer } from '../../machine/pace';
import { codeOf, isSystemFault, messageOf } from '../../text/errors';
import { redact } from '../../text/redact';
import { absolute, type VaultFolder } from '../../vault/folder';
import { isMarkdown, isUnchanged, statFile, type FileEntry } from '../../vault/listing';
import { charactersOf } from '../source';
import type { ScannedFile } from './cache';
import { rawParts } from './parts';

export interface QuietOptions {
  /** The user asked for this run, so only a file that is changing at this moment is waited for. */
  explicit?: boolean;
  signal?: AbortSignal;
}

interface ReadOptions extends QuietOptions {
  sliceContext: () => Promise<SliceContext>;
}

/** How long a new file must stay as it is before its copy counts as finished, unasked and when the user asks. */
const COPY_MS = 3000;
const EXPLICIT_COPY_MS = 500;

/** A file from the future comes from a machine with another clock, and is not being written now. */
const ageOf = ({ modified }: FileEntry): number => Math.abs(Date.now() - modified);

/** A copied note is written in a moment. One that changed well after it was made is being typed where it lies. */
function isBeingTyped(vaultFolder: VaultFolder, { path, modified }: FileEntry): boolean {
  const made = isMarkdown(path) && fs.statSync(absolute(vaultFolder, path), { throwIfNoEntry: false })?.birthtimeMs;
  return Boolean(made) && modified - Number(made) > COPY_MS;
}

/** Without the file changing. A manifest's zips may yet arrive. */
export const mayPass = (code: string): boolean => isSystemFault(code) || code === 'not-downloaded';

async function readFileEntry(
  vaultFolder: VaultFolder,
  file: FileEntry,
  { signal, sliceContext }: ReadOptions,
): Promise<ScannedFile> {
  const scanned: ScannedFile = { ...file, sources: [] };
  const parts = rawParts(vaultFolder, file, sliceContext);
  const pace = pacer();
  try {
    for await (const { source, memories, missing = {}, doubt, holdsSecret, needsImport } of parts) {
      if (source) {
        const { turns, ...entry } = source;
        scanned.sources.push({ ...entry, characters: charactersOf(turns) });
      }
      if (doubt) scanned.doubt = doubt;
      if (memories) scanned.holdsMemories = true;
      if (needsImport) scanned.uncut = true;
      if (!scanned.holdsSecret && (await holdsSecret?.())) scanned.holdsSecret = true;
      if (Object.keys(missing).length > 0) scanned.missing = missing;
      signal?.throwIfAborted();
      await pace();
    }
  } catch (error) {
    signal?.throwIfAborted();
    scanned.problem = redact(messageOf(error));
    scanned.code = codeOf(error) ?? 'unreadable';
    if (mayPass(scanned.code)) scanned.modified = 0;
  }
  return scanned;
}

/** The file's contents, or the milliseconds to wait for it. */
export async function readWhenQuiet(
  vaultFolder: VaultFolder,
  file: FileEntry,
  earlier: ScannedFile | undefined,
  options: ReadOptions,
): Promise<ScannedFile | number> {
  const isEdited = earlier !== undefined && earlier.problem === undefined && !/\.(?:json|zip)$/i.test(file.path);
  const quietMs =
    isEdited || isBeingTyped(vaultFolder, file) ? vaultFolder.machine.config.quietMinutes * 60_000 : COPY_MS;
  const remaining = options.explicit ? 0 : quietMs - ageOf(file);
  // Markdown is read even so, because it may be a slice.
  if (remaining > 0 && !isMarkdown(file.path)) return remaining;

  const scanned = await readFileEntry(vaultFolder, file, options);
  const [source] = scanned.sources;
  // A new slice was written in one step, and a file whose turns are as before has nothing half typed in it.
  const isWhole = isEdited ? source?.hash === earlier.sources[0]?.hash : source?.arrival !== 'dropped';
  if (source && isWhole && isMarkdown(file.path)) return scanned;
  if (remaining > 0) return remaining;
  if (ageOf(file) < EXPLICIT_COPY_MS) await sleep(EXPLICIT_COPY_MS - ageOf(file));
  return isUnchanged(file, statFile(vaultFolder, file.path)) ? scanned : COPY_MS;
}
