import type { Config } from '../machine/config';
import type { Stage } from './model';

/** US dollars a token. */
export interface Price {
  input: number;
  output: number;
}

/** List prices of a million input tokens; the first match counts. Output costs five times as much. */
const INPUT_PRICES: [RegExp, number][] = [
  [/haiku-[34]/, 1],
  [/haiku/, 0.1],
  [/sonnet-[34]/, 3],
  [/sonnet/, 2],
  [/opus-5-[5-9]|opus$/, 4],
  [/opus-(5|4-[5-9])/, 5],
  [/(fable|mythos)-5-2/, 8],
  [/fable|mythos/, 10],
];
/** Any other model is priced like the dearest one, so that the cap errs on the user's side. */
const DEAREST = 15;
const OUTPUT_FACTOR = 5;

/** What a source costs beyond its own text: the prompts, the similar lessons and the reply. */
const TYPICAL_TOKENS: Record<Stage, { input: number; output: number }> = {
  triage: { input: 400, output: 100 },
  extract: { input: 1500, output: 600 },
};
const CHARACTERS_PER_TOKEN = 3;

export function modelFor(config: Config, stage: Stage): string {
  if (config.backend === 'local') return config.localModel;
  return stage === 'triage' ? config.triageModel : config.extractModel;
}

export function priceOf(config: Config, stage: Stage): Price {
  if (config.backend === 'local') return { input: 0, output: 0 };
  const input = (INPUT_PRICES.find(([family]) => family.test(modelFor(config, stage)))?.[1] ?? DEAREST) / 1e6;
  return { input, output: input * OUTPUT_FACTOR };
}

export const costOf = (price: Price, input: number, output: number): number =>
  input * price.input + output * price.output;

export function stageCost(config: Config, stage: Stage, characters: number, calls = 1): number {
  const { input, output } = TYPICAL_TOKENS[stage];
  return costOf(priceOf(config, stage), characters / CHARACTERS_PER_TOKEN + input * calls, output * calls);
}

/** Dollars for `sources` that hold `characters` together, if no gate turned any of it away. */
export function estimateCost(config: Config, characters: number, sources = 1): number {
  const stages: Stage[] = config.triage ? ['triage', 'extract'] : ['extract'];
  return stages.reduce((sum, stage) => sum + stageCost(config, stage, characters, sources), 0);
}

/** A cost below a cent is still shown, because most calls are. */
export function dollars(sum: number): string {
  // The same costs, added in another order, must not round to another cent.
  const amount = Number(sum.toFixed(9));
  return `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}
