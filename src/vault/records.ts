import { appendLine, namesIn, parseJson } from '../machine/files';
import { absolute, assertPresent, readFile, type Book } from './book';

/** Each log is a folder under `records/`, with one append-only file a device and month. */
export type RecordLog = 'captures' | 'opt-outs' | 'sources' | 'passages' | 'lessons' | 'suggestions' | 'devices';

/** `Entry` is a log's own union of events. */
export type Recorded<Entry> = Entry & { at: string; device: string };

/** JSON's own escapes keep Markdown, HTML and `@path` inert, and cost nothing to undo. */
export const escapeMarkup = (json: string): string =>
  json.replace(/[`<@\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

export function appendRecord<Entry extends { event: string }>(
  book: Book,
  log: RecordLog,
  entry: Entry,
): Recorded<Entry> {
  assertPresent(book);
  const record = { at: new Date().toISOString(), device: book.machine.config.device, ...entry };
  const file = `records/${log}/${record.device}-${record.at.slice(0, 7)}.md`;
  appendLine(absolute(book, file), `- \`${escapeMarkup(JSON.stringify(record))}\``);
  return record;
}

/** Every device's entries, oldest first. Conflict copies count, lines that sync repeated count once, torn ones do not. */
export function readRecords<Entry extends { event: string }>(book: Book, log: RecordLog): Recorded<Entry>[] {
  const lines = namesIn(absolute(book, `records/${log}`))
    .filter((name) => name.endsWith('.md'))
    .sort()
    .flatMap((name) => readFile(book, `records/${log}/${name}`)?.match(/(?<=^- `)\{.*\}(?=`)/gm) ?? []);
  return [...new Set(lines)]
    .flatMap((line) => parseJson<Recorded<Entry>>(line) ?? [])
    .sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)));
}
