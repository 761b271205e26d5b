import { pacer } from '../machine/pace';
import { clearProblem, reportProblem } from '../machine/problems';
import { ageLessons } from '../notes/ageing';
import { openDigests, writeDigests } from '../notes/digest/files';
import { mergeDuplicateLessons } from '../notes/duplicate-lessons';
import { repairNotes } from '../notes/links/repair';
import { repairSources } from '../notes/links/repair-sources';
import { writeTopics } from '../notes/links/topics';
import { writeUnfiled } from '../notes/links/unfiled';
import { noteWaiting } from '../notes/news';
import { loadNoteStore, type NoteStore } from '../notes/note-store';
import { PageWriter } from '../notes/page-writer';
import { rememberHubs, restoreHubs } from '../notes/project/lost-hubs';
import { repairScopes } from '../notes/project/scope';
import { boundInbox } from '../notes/review';
import { settleSupersession } from '../notes/supersession';
import { updateIndex, type UpdateOptions } from '../recall/update-index';
import { localDay } from '../text/dates';
import { messageOf } from '../text/errors';
import type { Listing } from '../vault/listing';
import type { WritableVaultFolder } from '../vault/writer';
import { eraseForgottenLessons } from './forgotten';
import { removeLeftovers } from './leftovers';
import { listPages, stampOf, storedStamp } from './stamp';

export interface RefreshOptions extends Omit<UpdateOptions, 'stamp'> {
  /**
   * Also looks at what the stamp does not cover: sources, records and the files that lessons name. The first refresh of
   * a day always does.
   */
  thorough?: boolean;
  /** Digests and project hubs that are open in an editor, and must not be rewritten under the user's hands. */
  leave?: string[];
}

/** A pass during which a note changed is followed by another. Notes that keep changing are left to the next refresh. */
const MAX_PASSES = 3;

/** Repairs the notes' links and statuses, and writes the digests and hubs that differ. */
async function updateVault(
  noteStore: NoteStore,
  pages: PageWriter,
  { thorough, leave = [] }: RefreshOptions,
): Promise<void> {
  const { machine } = noteStore.vaultFolder;
  const pace = pacer();
  await pace();
  await restoreHubs(noteStore);
  await repairScopes(noteStore);
  await pace();
  const digests = await openDigests(noteStore, leave);
  rememberHubs(noteStore);
  await pace();
  if (thorough) await mergeDuplicateLessons(noteStore);
  await settleSupersession(noteStore);
  await boundInbox(noteStore);
  noteWaiting(machine, noteStore);
  if (thorough) await ageLessons(noteStore);
  await pace();
  await writeDigests(noteStore, digests, pages);
  await pace();
  if (thorough) await repairSources(noteStore);
  await repairNotes(noteStore);
  await pace();
  await writeUnfiled(noteStore, await writeTopics(noteStore, pages), pages);
  if (thorough) await eraseForgottenLessons(noteStore);

  const [refused] = digests.refused;
  if (refused) reportProblem(machine, 'digests', `${refused.path} is not kept up to date. ${refused.reason}`);
  else clearProblem(machine, 'digests');
}

/** Returns the stamp of the notes as it found them, and of the digests and hubs as it left them. */
async function pass(noteStore: NoteStore, pagesBefore: Listing, options: RefreshOptions): Promise<string> {
  const { vaultFolder, listing: notes } = noteStore;
  const pages = new PageWriter(vaultFolder);
  try {
    await updateVault(noteStore, pages, options);
  } catch (error) {
    // Recall goes on when the vault cannot be written. Without a stamp, the next refresh tries again.
    await updateIndex(noteStore, options);
    reportProblem(vaultFolder.machine, 'digests', `The digests are not up to date. ${messageOf(error)}`);
    throw error;
  }
  const pagesAfter = await listPages(vaultFolder);
  const stamp = stampOf(notes, pages.explains(pagesBefore.files, pagesAfter.files) ? pagesAfter : pagesBefore);
  const isComplete = (options.leave ?? []).every((path) => path.startsWith('notes/'));
  await updateIndex(noteStore, { ...options, stamp: isComplete ? stamp : localDay() });
  if (options.thorough) await removeLeftovers(vaultFolder.machine);
  return stamp;
}

/**
 * Brings everything that is derived from the notes into line with them. Each step goes by what the files say now, so it
 * is safe to interrupt and to repeat. With nothing changed it only compares the stamp.
 */
export function refresh(noteStore: NoteStore, options: RefreshOptions = {}): Promise<void> {
  const { vaultFolder } = noteStore;
  return noteStore.exclusively(async () => {
    let refreshed = options.rebuild || options.thorough ? undefined : storedStamp(vaultFolder);
    let next = { ...options, thorough: !refreshed?.startsWith(localDay()) };
    for (let passes = 0; passes < MAX_PASSES; passes++) {
      if (passes > 0) await noteStore.reload();
      const pages = await listPages(vaultFolder);
      if (stampOf(noteStore.listing, pages) === refreshed) return;
      refreshed = await pass(noteStore, pages, next);
      next = { ...options, thorough: false, rebuild: false };
    }
  });
}

/** For a caller that has no note store open. With `rebuild`, every note is read again. */
export async function refreshVault(vaultFolder: WritableVaultFolder, options: RefreshOptions = {}): Promise<NoteStore> {
  const noteStore = await loadNoteStore(vaultFolder, { reread: options.rebuild });
  await refresh(noteStore, options);
  return noteStore;
}
