import { DEFAULT_SETTINGS, type Config } from '../machine/config';
import type { Usage } from './backend';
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
/** What a cached input token costs, as a multiple of a plain one. */
const CACHE_FACTORS = { read: 0.1, written: 1.25, writtenForAnHour: 2 };

/** What a source costs beyond its own text: the prompts, the reply's schema, the similar lessons and the reply. */
const TYPICAL_TOKENS: Record<Stage, { input: number; output: number }> = {
  triage: { input: 400, output: 100 },
  extract: { input: 2400, output: 600 },
};
const CHARACTERS_PER_TOKEN = 3;

export function modelFor(config: Config, stage: Stage): string {
  if (config.backend === 'local') return config.localModel;
  const setting = stage === 'triage' ? 'triageModel' : 'extractModel';
  const model = config[setting];
  // Clouds and gateways have their own names and versions. Given a family, Claude Code picks what it uses there itself.
  const hasOwnNames = config.payer === 'client' || Object.keys(config.routeEnv).some((name) => name.endsWith('_MODEL'));
  return (hasOwnNames && model === DEFAULT_SETTINGS[setting] && /haiku|sonnet/.exec(model)?.[0]) || model;
}

const listPrice = (model: string): number | undefined => INPUT_PRICES.find(([family]) => family.test(model))?.[1];

export function priceOf(config: Config, stage: Stage, answeredBy = ''): Price {
  if (config.backend === 'local') return { input: 0, output: 0 };
  // On a cloud, a family's name may stand for an older model, which costs more.
  const asked = modelFor(config, stage).replace(/^(haiku|sonnet)$/, config.provider ? '$1-4' : '$1');
  const input = (listPrice(answeredBy) ?? listPrice(asked) ?? DEAREST) / 1e6;
  return { input, output: input * OUTPUT_FACTOR };
}

export const costOf = (price: Price, input: number, output: number): number =>
  input * price.input + output * price.output;

/** Claude Code's own figure is not used: it overprices a model that is newer than itself. */
export function costOfUsage(config: Config, stage: Stage, { inputTokens, outputTokens, cached, model }: Usage): number {
  const kinds = ['read', 'written', 'writtenForAnHour'] as const;
  const forCache = kinds.reduce((sum, kind) => sum + (cached?.[kind] ?? 0) * (CACHE_FACTORS[kind] - 1), 0);
  return costOf(priceOf(config, stage, model), inputTokens + forCache, outputTokens);
}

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
