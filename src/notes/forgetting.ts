import { eraseRecords } from '../vault/records';
import type { WritableVaultFolder } from '../vault/writer';
import { deletedLessons, eraseDeletedLessons } from './deletions';
import { eventsOf, readLessonRecords, record, type LessonRecords } from './history';
import type { Lesson } from './lesson';

/**
 * Erases what was on record about forgotten lessons, and returns their ids. Sync merges records by their lines, and so
 * may bring some back.
 */
export async function eraseForgotten(vaultFolder: WritableVaultFolder): Promise<string[]> {
  const history = await readLessonRecords(vaultFolder);
  const forgottenAt = new Map(eventsOf(history, 'forgotten').flatMap(({ ids, at }) => ids.map((id) => [id, at])));
  const isErased = (entry: LessonRecords[number]): boolean =>
    'id' in entry && entry.at <= (forgottenAt.get(entry.id) ?? '');
  if (history.some(isErased)) await eraseRecords(vaultFolder, 'lessons', isErased);
  eraseDeletedLessons(vaultFolder, new Set(forgottenAt.keys()));
  return [...forgottenAt.keys()];
}

/** Marks lessons as forgotten, and with them those deleted earlier that `belongs` names. */
export async function recordForgetting(
  vaultFolder: WritableVaultFolder,
  lessons: Lesson[],
  belongs: (lesson: Pick<Lesson, 'project' | 'learnedIn'>) => boolean,
): Promise<void> {
  const deleted = [
    ...(await deletedLessons(vaultFolder)),
    ...eventsOf(await readLessonRecords(vaultFolder), 'quotes-refused'),
  ];
  const ids = new Set([...lessons, ...deleted.filter(belongs)].map(({ id }) => id));
  record(vaultFolder, { event: 'forgotten', ids: [...ids] });
  await eraseForgotten(vaultFolder);
}
