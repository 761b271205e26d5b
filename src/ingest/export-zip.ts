// A data export as it is downloaded: a zip from ChatGPT or claude.ai, or claude.ai's manifest of several zips.
import fs from 'node:fs';
import path from 'node:path';
import type { Entry, ZipFile } from 'yauzl';
import { namesIn } from '../machine/files';
import { CasebookError, codeOf, isSystemFault } from '../text/errors';
import { fieldsOf, stringOf } from '../text/fields';
import { LIMITS, tooLarge, tooMany } from './limits';

/** ChatGPT numbers its files. The folder is there when someone has unpacked the export and packed it again. */
const CONVERSATIONS = /(?:^|\/)conversations(?:-\d+)?\.json$/i;
/** OpenAI's privacy portal wraps the export in another zip. */
const INNER_EXPORT = /(?:^|\/)conversations[^/]*\.zip$/i;
/** claude.ai sends its projects, memories and account data as `projects-000.zip` and so on. */
const OTHER_PART = /^(?!conversations)[a-z_]+-\d{3}\.zip$/i;

export const isZip = (file: string): boolean => /\.zip$/i.test(file);

/** A browser adds ` (1)` to a name that is taken. */
const downloadName = (file: string): string => path.basename(file).replace(/ ?\(\d+\)(?=\.zip$)/i, '');

/** The library's and zlib's errors say nothing that a user can act on. */
const explained = (error: unknown): unknown =>
  error instanceof CasebookError || isSystemFault(codeOf(error))
    ? error
    : new CasebookError('bad-zip', 'The zip is incomplete, damaged or protected by a password. Download it again.');

async function conversationEntries(zip: ZipFile, file: string): Promise<Entry[]> {
  if (zip.entryCount > LIMITS.zipEntries) throw tooMany('files', LIMITS.zipEntries);
  const entries: Entry[] = [];
  let inner: string | undefined;
  for await (const entry of zip.eachEntry()) {
    if (CONVERSATIONS.test(entry.fileName)) entries.push(entry);
    else if (INNER_EXPORT.test(entry.fileName)) inner ??= entry.fileName;
  }
  // The library stops at an entry that unpacks to more than it declares.
  if (entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0) > LIMITS.fileBytes) {
    throw tooLarge('The JSON in it', LIMITS.fileBytes);
  }
  if (entries.length > 0 || OTHER_PART.test(downloadName(file))) return entries;
  if (inner) throw new CasebookError('inner-zip', `The export is a zip inside it. Unpack it, and use ${inner}.`);
  throw new CasebookError(
    'unknown-format',
    'It is not an export of ChatGPT or claude.ai. To import other files from a zip, unpack it first.',
  );
}

async function* bytesOf(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  try {
    yield* (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>;
  } catch (error) {
    throw explained(error);
  }
}

/** The bytes of each file of conversations, unpacked as they are read. Attachments are never unpacked. */
export async function* conversationFilesIn(file: string): AsyncGenerator<AsyncIterable<Buffer>> {
  const { openPromise } = await import('yauzl');
  let zip: ZipFile | undefined;
  try {
    zip = await openPromise(file, { autoClose: false });
    for (const entry of await conversationEntries(zip, file)) yield bytesOf(zip, entry);
  } catch (error) {
    throw explained(error);
  } finally {
    zip?.close();
  }
}

/** The names of the zips of conversations that a manifest of claude.ai lists. Undefined for any other JSON. */
export function zipsListedIn(json: unknown): string[] | undefined {
  const listed = fieldsOf(json).data_files;
  if (!Array.isArray(listed)) return undefined;
  const parts = listed.map(fieldsOf).filter(({ category }) => category === 'conversations');
  return parts.length > 0 ? parts.map(({ filename }) => path.basename(stringOf(filename))) : undefined;
}

/** Every export uses the same names, so the newest download of a name is the one that counts. */
export function downloadBeside(manifest: string, name: string): string | undefined {
  const folder = path.dirname(manifest);
  return namesIn(folder)
    .filter((other) => downloadName(other) === name)
    .map((other) => path.join(folder, other))
    .sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs)[0];
}

export const notDownloaded = (names: string[]): Error =>
  new CasebookError(
    'not-downloaded',
    `It only lists the downloads of a claude.ai export. Open its links in your browser, and save ${names.join(', ')} in the same folder.`,
  );
