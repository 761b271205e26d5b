import fs from 'node:fs';
import path from 'node:path';
import { eraseActivity } from '../machine/activity';
import { namesIn, readText, writeAtomically } from '../machine/files';
import { storeCensus } from '../notes/census';
import type { NoteStore } from '../notes/note-store';
import { notesState, rewriteCache } from '../notes/note-cache';
import { tend, type TendOptions } from '../notes/tend';
import { indexFolder, MANIFEST, removeOtherStores } from '../recall/index/store';
import { pruneVectors } from '../recall/embeddings/note-vectors';
import { openIndex } from '../recall/note-index';
import { forgetSessionsTold } from '../recall/session/session-log';
import { updateIndex, type UpdateOptions } from '../recall/update-index';
import { localDay } from '../text/dates';
import { contentHash } from '../text/hash';
import type { VaultFolder } from '../vault/folder';
import { isMarkdown, stampOf } from '../vault/listing';

const receiptFile = (vaultFolder: VaultFolder): string => notesState(vaultFolder, 'published');

/** The top digests with any conflict copies, and the topic hubs. The day counts, because lessons age and slices expire. */
function digestState(vaultFolder: VaultFolder): string {
  const files = [...namesIn(vaultFolder.root).filter(isMarkdown).sort(), 'topics'];
  return localDay() + JSON.stringify(files.map((file) => stampOf(vaultFolder, file)));
}

/** Whoever notices an edited note updates the index, which is how the edit shows here. */
const indexState = (vaultFolder: VaultFolder): string =>
  String(fs.statSync(path.join(indexFolder(vaultFolder), MANIFEST), { throwIfNoEntry: false })?.mtimeMs);

/** The logs and caches still hold the words of forgotten lessons, also on a machine that only heard of it by sync. */
async function eraseTraces(noteStore: NoteStore, forgotten: string[]): Promise<void> {
  const { vaultFolder } = noteStore;
  const [receipt, erased] = [notesState(vaultFolder, 'erased'), contentHash(forgotten.join())];
  if (forgotten.length === 0 || readText(receipt) === erased) return;
  const { listing, parsed } = noteStore;
  await eraseActivity(vaultFolder.machine, new Set(forgotten));
  forgetSessionsTold(vaultFolder.machine, new Set(forgotten));
  await rewriteCache(vaultFolder, listing.files);
  await updateIndex(vaultFolder, { rebuild: true, listing, read: parsed });
  removeOtherStores(vaultFolder);
  if (pruneVectors(vaultFolder)) writeAtomically(receipt, erased);
}

export interface PublishOptions
  extends Pick<UpdateOptions, 'rebuild' | 'signal' | 'onProgress'>, Pick<TendOptions, 'leave'> {
  /** Somebody is waiting, so the thorough part of tending is done only if today has not seen it yet. */
  quick?: boolean;
}

/** Brings the digests, hubs and index into line with the notes, listing them once at most. */
export async function publish(
  noteStore: NoteStore,
  { leave = [], quick, ...update }: PublishOptions = {},
): Promise<void> {
  const { vaultFolder } = noteStore;
  const thorough = !quick || !readText(receiptFile(vaultFolder))?.startsWith(localDay());
  const forgotten = await tend(noteStore, {
    changed: noteStore.isRecent ? [] : undefined,
    thorough,
    rebuild: update.rebuild,
    leave,
  });
  const digests = digestState(vaultFolder);
  await storeCensus(noteStore);
  await eraseTraces(noteStore, forgotten);
  const { overtaken } = await updateIndex(vaultFolder, {
    ...update,
    listing: noteStore.listing,
    read: noteStore.parsed,
  });
  // A note that came or changed meanwhile is in the index but in no digest, so the next run must not be skipped.
  if (leave.length === 0)
    writeAtomically(receiptFile(vaultFolder), digests + (overtaken ? '' : indexState(vaultFolder)));
}

/** Whether `publish` has run today and nothing is known to have changed since. It reads no note, and lists none. */
export function isPublished(vaultFolder: VaultFolder): boolean {
  if (readText(receiptFile(vaultFolder)) !== digestState(vaultFolder) + indexState(vaultFolder)) return false;
  const index = openIndex(vaultFolder);
  const isFresh = index?.isStale() === false;
  index?.close();
  return isFresh;
}
