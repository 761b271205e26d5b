import { pacer } from '../machine/pace';
import type { Book } from '../vault/book';
import { appendRecord, loadRecords, readRecords } from '../vault/records';
import { readOptOuts } from './opt-outs';
import type { Cut, SliceContext } from './slicer';

/** In the vault, so that slices never overlap even when `~/.casebook` is lost or the slice has been deleted. */
interface Captured {
  event: 'captured';
  session: string;
  slice: string;
  /** Of the events in the slice, separated by spaces. */
  ids: string;
}

export function recordCapture(book: Book, slice: string, { sessionId, ids }: Cut): void {
  appendRecord<Captured>(book, 'captures', { event: 'captured', session: sessionId, slice, ids: ids.join(' ') });
}

/** Oldest first. */
export const slicesOfSession = (book: Book, sessionId: string): string[] =>
  readRecords<Captured>(book, 'captures').flatMap(({ session, slice }) => (session === sessionId ? slice : []));

/** Read once for any number of transcripts. */
export async function openSliceContext(book: Book): Promise<SliceContext> {
  const pace = pacer();
  const captured = new Set<string>();
  for (const { ids } of await loadRecords<Partial<Captured> & { event: string }>(book, 'captures')) {
    for (const id of ids?.split(' ') ?? []) captured.add(id);
    await pace();
  }
  return { machine: book.machine, optOuts: await readOptOuts(book), captured };
}
