// Files that have disappeared together: what git sync does about them, and the user's two answers.
import { withLock } from '../machine/lock';
import { readNote } from '../notes/format/read-note';
import type { Lesson } from '../notes/lesson';
import type { NoteStore } from '../notes/note-store';
import { CasebookError, codeOf } from '../text/errors';
import { statFile } from '../vault/listing';
import { acceptRecords, checkRecords, missingRecords } from '../vault/missing-records';
import { isNote } from './renames';
import { Repository } from './repository';
import { forgetSyncedStamp } from './synced-stamp';

/** The notes and records that wait for the user to say whether they were deleted. */
export const listMissing = (noteStore: NoteStore): string[] => [
  ...noteStore.missing,
  ...missingRecords(noteStore.vaultFolder),
];

function lessonIn(file: string, text: string): Lesson | undefined {
  try {
    return readNote(file, text);
  } catch (error) {
    if (!codeOf(error)) throw error;
    return undefined;
  }
}

/** Lets the note store judge the synced notes that have gone without its knowing, as when its cache was lost. */
export async function judgeUnseenLosses(noteStore: NoteStore, repository: Repository): Promise<void> {
  const unseen = (await repository.absentFiles()).filter((file) => isNote(file) && !noteStore.has(file));
  if (unseen.length === 0) return;
  const texts = await repository.lastSynced(unseen);
  const gone = [...texts].flatMap(([file, text]) => lessonIn(file, text) ?? []);
  await noteStore.exclusively(() => noteStore.reload({ gone }));
}

export function confirmDeleted(noteStore: NoteStore): Promise<string[]> {
  return noteStore.exclusively(async () => {
    const files = listMissing(noteStore);
    acceptRecords(noteStore.vaultFolder);
    await noteStore.reload({ deleted: files });
    forgetSyncedStamp(noteStore.vaultFolder);
    return files;
  });
}

/** Writes the missing files again as they were last synced, and returns those that git had. */
export async function restoreMissing(noteStore: NoteStore): Promise<string[]> {
  const { vaultFolder } = noteStore;
  if (!vaultFolder.machine.config.remote) {
    throw new CasebookError(
      'no-remote',
      'Sync is off, so git has no copy. Put the files back from the trash or a backup.',
    );
  }
  const texts = await withLock(vaultFolder.machine, 'sync', async () =>
    (await Repository.open(vaultFolder)).lastSynced(listMissing(noteStore)),
  );
  return noteStore.exclusively(async () => {
    for (const [file, text] of texts) {
      // A shortened record may have been added to since.
      const isRecord = !isNote(file) && statFile(vaultFolder, file);
      await vaultFolder.writer.update(file, (present) => (isRecord ? `${text}\n${present}` : (present ?? text)));
    }
    await noteStore.reload();
    checkRecords(vaultFolder);
    return [...texts.keys()];
  });
}
