import { userWords } from '../../capture/prompt';
import type { VaultFolder } from '../../vault/folder';
import { promptSimilarities } from '../embeddings/client';
import { findLessons, type Refresher } from '../find-lessons';
import type { Place } from '../place';
import { EVENT_BUDGET, frame } from './injection';

/** Exactly what this prompt would bring into a session that has been given nothing yet. Nothing is counted. */
export async function previewPrompt(
  vaultFolder: VaultFolder,
  prompt: string,
  place: Place,
  refresher?: Refresher,
): Promise<string> {
  const words = userWords(prompt);
  if (!words) return '';
  const similarities = vaultFolder.machine.config.embeddings
    ? await promptSimilarities(vaultFolder.machine, words, () => {})
    : undefined;
  const lessons = await findLessons(vaultFolder, refresher, (index) => index.forPrompt(words, place, similarities));
  return frame(lessons ?? [], EVENT_BUDGET).text;
}
