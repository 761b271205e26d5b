import fs from 'node:fs';
import path from 'node:path';
import { eraseActivity } from '../machine/activity';
import { namesIn, readText, writeAtomically } from '../machine/files';
import { storeCensus } from '../notes/census';
import type { Library } from '../notes/library';
import { notesState, rewriteCache } from '../notes/note-cache';
import { tend, type TendOptions } from '../notes/tend';
import { indexFolder, MANIFEST, removeOtherStores } from '../recall/index/store';
import { pruneVectors } from '../recall/meaning/note-vectors';
import { openIndex } from '../recall/note-index';
import { forgetSessionsTold } from '../recall/session/session-log';
import { updateIndex, type UpdateOptions } from '../recall/update-index';
import { localDay } from '../text/dates';
import { contentHash } from '../text/hash';
import type { Book } from '../vault/book';
import { isMarkdown, stampOf } from '../vault/listing';

const receiptFile = (book: Book): string => notesState(book, 'published');

/** The top digests with any conflict copies, and the topic hubs. The day counts, because lessons age and slices expire. */
function digestState(book: Book): string {
  const files = [...namesIn(book.root).filter(isMarkdown).sort(), 'topics'];
  return localDay() + JSON.stringify(files.map((file) => stampOf(book, file)));
}

/** Whoever notices an edited note updates the index, which is how the edit shows here. */
const indexState = (book: Book): string =>
  String(fs.statSync(path.join(indexFolder(book), MANIFEST), { throwIfNoEntry: false })?.mtimeMs);

/** The logs and caches still hold the words of forgotten lessons, also on a machine that only heard of it by sync. */
async function eraseTraces(library: Library, forgotten: string[]): Promise<void> {
  const { book } = library;
  const [receipt, erased] = [notesState(book, 'erased'), contentHash(forgotten.join())];
  if (forgotten.length === 0 || readText(receipt) === erased) return;
  const { listing, parsed } = library;
  await eraseActivity(book.machine, new Set(forgotten));
  forgetSessionsTold(book.machine, new Set(forgotten));
  await rewriteCache(book, listing.files);
  await updateIndex(book, { rebuild: true, listing, read: parsed });
  removeOtherStores(book);
  if (pruneVectors(book)) writeAtomically(receipt, erased);
}

export interface PublishOptions
  extends Pick<UpdateOptions, 'rebuild' | 'signal' | 'onProgress'>, Pick<TendOptions, 'leave'> {
  /** Somebody is waiting, so the thorough part of tending is done only if today has not seen it yet. */
  quick?: boolean;
}

/** Brings the digests, hubs and index into line with the notes, listing them once at most. */
export async function publish(library: Library, { leave = [], quick, ...update }: PublishOptions = {}): Promise<void> {
  const { book } = library;
  const thorough = !quick || !readText(receiptFile(book))?.startsWith(localDay());
  const forgotten = await tend(library, {
    changed: library.isRecent ? [] : undefined,
    thorough,
    rebuild: update.rebuild,
    leave,
  });
  const digests = digestState(book);
  await storeCensus(library);
  await eraseTraces(library, forgotten);
  const { overtaken } = await updateIndex(book, { ...update, listing: library.listing, read: library.parsed });
  // A note that came or changed meanwhile is in the index but in no digest, so the next run must not be skipped.
  if (leave.length === 0) writeAtomically(receiptFile(book), digests + (overtaken ? '' : indexState(book)));
}

/** Whether `publish` has run today and nothing is known to have changed since. It reads no note, and lists none. */
export function isPublished(book: Book): boolean {
  if (readText(receiptFile(book)) !== digestState(book) + indexState(book)) return false;
  const index = openIndex(book);
  const isFresh = index?.isStale() === false;
  index?.close();
  return isFresh;
}
