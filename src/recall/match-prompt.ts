import { rarity } from './bm25';
import type { View } from './index/view';
import { lookUp, rank } from './query';
import { wordsOf } from './tokens';

export function matchPrompt(view: View, prompt: string): number[] {
  const query = lookUp(view, wordsOf(prompt.slice(0, 400)));
  const total = query.reduce((sum, { whole }) => sum + (whole.holders.count ? whole.weight : 0), 0);
  return rank(view, query, 5)
    .filter(({ entry }) => query.filter(({ whole }) => whole.holders.postingOf(entry)).length > 1)
    .filter(({ score }) => score >= Math.max(2 * rarity(1, view.size), 0.4 * total))
    .map(({ entry }) => entry);
}
