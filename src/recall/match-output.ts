import { termOf } from './index/format';
import type { View } from './index/view';
import { lookUp, rank } from './query';
import { wordsOf } from './tokens';

export interface ToolOutput {
  command: string;
  output: string;
}

export function matchOutput(view: View, { output }: ToolOutput): number[] {
  const words = wordsOf(output.slice(-2000));
  const terms = words.map(({ stem }) => termOf(stem));
  const runs = new Set(terms.slice(3).map((_, at) => terms.slice(at, at + 4).join()));
  return rank(view, lookUp(view, words), 3)
    .map(({ entry }) => entry)
    .filter((entry) => view.words(entry).some((_, at, all) => runs.has(all.subarray(at, at + 4).join())));
}
