import { pacer } from '../../machine/pace';
import type { VaultFolder } from '../../vault/folder';
import { promptFiles, readPrompts } from '../prompt-file';
import type { Episode } from './episode';
import type { Placer } from './place';

/** The latest prompts of the log. A line that sync repeated in a conflict copy counts once. */
export async function loggedEpisodes(vaultFolder: VaultFolder, place: Placer, limit: number): Promise<Episode[]> {
  const pace = pacer();
  const episodes = new Map<string, Episode>();
  for (const file of promptFiles(vaultFolder)) {
    for (const prompt of readPrompts(vaultFolder, file).reverse()) {
      const episode = place(prompt, file);
      if (episode) episodes.set(`${episode.at} ${episode.session} ${episode.prompt}`, episode);
      if (episodes.size >= limit) return [...episodes.values()];
    }
    await pace();
  }
  return [...episodes.values()];
}
