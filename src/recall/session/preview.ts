import { userWords } from '../../capture/prompt';
import type { VaultFolder } from '../../vault/folder';
import { promptSimilarities } from '../embeddings/client';
import type { Place } from '../place';
import { updateIndex } from '../update-index';
import { consult, type Upkeep } from './consult';
import { EVENT_BUDGET, frame } from './injection';

/** Exactly what this prompt would bring into a session that has been given nothing yet. Nothing is counted. */
export async function previewPrompt(vaultFolder: VaultFolder, prompt: string, place: Place): Promise<string> {
  const words = userWords(prompt);
  if (!words) return '';
  const similarities = vaultFolder.machine.config.embeddings
    ? await promptSimilarities(vaultFolder.machine, words, () => {})
    : undefined;
  const upkeep: Upkeep = {
    isBehind: (index) => index.isStale(),
    catchUp: async (changed) => void (await updateIndex(vaultFolder, { changed })),
  };
  return frame(await consult(vaultFolder, upkeep, (index) => index.forPrompt(words, place, similarities)), EVENT_BUDGET)
    .text;
}
