import { appendLine, namesIn, parseJson } from '../machine/files';
import { pacer } from '../machine/pace';
import { assertKnownFormat, CasebookError } from '../text/errors';
import { absolute, assertPresent, FORMAT, readFile, type VaultFolder } from './folder';
import { EVICTED, evictedName, isEvicted } from './placeholders';
import type { WritableVaultFolder } from './writer';

/** Each log is a folder under `records/`, with one append-only file a device and month. */
export type RecordLog =
  'captures' | 'opt-outs' | 'sources' | 'passages' | 'lessons' | 'suggestions' | 'devices' | 'recurrences';

/** `Entry` is a log's own union of events. */
export type Recorded<Entry> = Entry & { at: string; device: string };

/** JSON's own escapes keep Markdown, HTML and `@path` inert, and cost nothing to undo. */
export const escapeMarkup = (json: string): string =>
  json.replace(/[`<@\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

export function appendRecord<Entry extends { event: string }>(
  vaultFolder: VaultFolder,
  log: RecordLog,
  entry: Entry,
): Recorded<Entry> {
  assertPresent(vaultFolder);
  const record = { at: new Date().toISOString(), device: vaultFolder.machine.config.device, ...entry };
  const stem = `records/${log}/${record.device}-${record.at.slice(0, 7)}`;
  // A new file under the name of an evicted one could replace it in the cloud.
  const file = isEvicted(vaultFolder, `${stem}.md`) ? `${stem}-2.md` : `${stem}.md`;
  appendLine(absolute(vaultFolder, file), `- \`${escapeMarkup(JSON.stringify(record))}\``);
  return record;
}

const LINE = /^- `(\{.*\})`.*/gm;

export const filesOf = (vaultFolder: VaultFolder, log: RecordLog): string[] =>
  namesIn(absolute(vaultFolder, `records/${log}`))
    .filter((name) => name.endsWith('.md'))
    .sort()
    .map((name) => `records/${log}/${name}`);

/** A file's name holds its month. Another date in it, from the device's name or a conflict, can only make this true. */
export function mayHoldRecordsSince(file: string, isoTime: string): boolean {
  const months = [...file.matchAll(/(?=(\d{4}-\d\d))/g)].map(([, month = '']) => month);
  return months.length === 0 || months.some((month) => month >= isoTime.slice(0, 7));
}

export const evictedRecords = (vaultFolder: VaultFolder, log: RecordLog): string[] =>
  namesIn(absolute(vaultFolder, `records/${log}`))
    .flatMap((name) => evictedName(name) ?? [])
    .map((name) => `records/${log}/${name}`)
    .filter((file) => isEvicted(vaultFolder, file));

/** A line without `format` has the first. Skipping a newer one could mean paying twice, or missing an opt-out. */
function parseRecord<Entry>(json: string, file: string): Entry | undefined {
  const record = parseJson<Entry & { format?: number }>(json);
  assertKnownFormat(record?.format, FORMAT, file);
  return record;
}

/** Conflict copies count, lines that sync repeated count once, torn ones do not. */
function* recordsIn<Entry>(
  vaultFolder: VaultFolder,
  log: RecordLog,
  files = filesOf(vaultFolder, log),
): Generator<Recorded<Entry>> {
  const evicted = log === 'opt-outs' && evictedRecords(vaultFolder, log)[0];
  if (evicted) throw new CasebookError('evicted', `${evicted} lists what must not be captured. ${EVICTED}`);
  const seen = new Set<string>();
  for (const file of files) {
    for (const [, json = ''] of (readFile(vaultFolder, file) ?? '').matchAll(LINE)) {
      const record = seen.has(json) ? undefined : parseRecord<Recorded<Entry>>(json, file);
      seen.add(json);
      if (record) yield record;
    }
  }
}

const oldestFirst = (a: { at: string }, b: { at: string }): number => (a.at < b.at ? -1 : Number(a.at > b.at));

/** Every device's entries, oldest first. */
export const readRecords = <Entry extends { event: string }>(
  vaultFolder: VaultFolder,
  log: RecordLog,
): Recorded<Entry>[] => [...recordsIn<Entry>(vaultFolder, log)].sort(oldestFirst);

/** `readRecords` for a log that grows with the vault: it lets other work in. */
export async function loadRecords<Entry extends { event: string }>(
  vaultFolder: VaultFolder,
  log: RecordLog,
  files?: string[],
): Promise<Recorded<Entry>[]> {
  const pace = pacer();
  const records: Recorded<Entry>[] = [];
  for (const record of recordsIn<Entry>(vaultFolder, log, files)) {
    records.push(record);
    await pace();
  }
  return records.sort(oldestFirst);
}

/**
 * The one exception to appending, for text that the user wants gone: it blanks lines in every device's files. A file
 * keeps its size, because sync takes records that have shrunk for a restored backup.
 */
export async function eraseRecords<Entry>(
  vaultFolder: WritableVaultFolder,
  log: RecordLog,
  isErased: (entry: Entry) => boolean,
): Promise<void> {
  for (const file of filesOf(vaultFolder, log)) {
    const keep = (line: string, json: string): string => {
      const entry = parseRecord<Entry>(json, file);
      return entry && isErased(entry) ? ' '.repeat(Buffer.byteLength(line)) : line;
    };
    await vaultFolder.writer.update(file, (text) => text?.replace(LINE, keep));
  }
}
