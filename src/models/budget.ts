import type { Config } from '../machine/config';
import type { Machine } from '../machine/machine';
import { ModelError } from './failure';
import { todayMeter } from './ledger';
import type { ModelRequest, Stage } from './model';
import { costOf, dollars, priceOf } from './prices';

/** What calls are paid from: the day's cap, which every process on the machine shares, or a backfill's own budget. */
export interface Budget {
  limit: number;
  backfill: boolean;
  /** What has gone through this object, reservations included. */
  charged: number;
  spentToday?: () => number;
}

export const openBudget = (limit: number, backfill = false): Budget => ({ limit, backfill, charged: 0 });

export const leftOf = (machine: Machine, budget: Budget): number =>
  budget.limit - (budget.backfill ? budget.charged : (budget.spentToday ??= todayMeter(machine))());

export const overBudget = ({ limit }: Budget): ModelError => new ModelError('cap', `the limit is ${dollars(limit)}`);

const MAX_OUTPUT_TOKENS: Record<Stage, number> = { triage: 2048, extract: 8192 };
/** A reply with less room than this would be cut off, and paid for all the same. */
const MIN_OUTPUT_TOKENS = 512;
/** Bounds what one call sends, whatever the model could take. */
const MAX_INPUT_CHARACTERS = 120_000;
/** Errs high for prose and for Korean, and about fits code. */
const BYTES_PER_TOKEN = 2.5;
/** What the API or the client adds around a request. */
const FRAMING_TOKENS = 800;

/** The client asks again after an invalid reply. Older ones also make a closing request after a valid reply. */
export const CLIENT_REQUESTS = 2;

const LOCAL_OUTPUT_SHARE = 0.25;
/** A local model is also shown the schema. */
const LOCAL_SCHEMA_TOKENS = 1000;
/** A local model's tokenizer is unknown, and some servers cut an overlong prompt without a word. */
const LOCAL_CHARACTERS_PER_TOKEN = 1.5;

export function maxInputCharacters({ backend, localContextTokens }: Config): number {
  if (backend !== 'local') return MAX_INPUT_CHARACTERS;
  const tokens = localContextTokens * (1 - LOCAL_OUTPUT_SHARE) - LOCAL_SCHEMA_TOKENS;
  return Math.min(MAX_INPUT_CHARACTERS, Math.floor(tokens * LOCAL_CHARACTERS_PER_TOKEN));
}

export interface Allowance {
  maxOutputTokens: number;
  /** The reply has less room than usual, because the budget is nearly spent. */
  squeezed: boolean;
  /** Of one request. */
  maxCost: number;
  reservation: number;
}

/** The room that a request gets out of `left` dollars; undefined when they do not cover it. */
export function allowanceFor(config: Config, request: ModelRequest, left: number): Allowance | undefined {
  const usual = MAX_OUTPUT_TOKENS[request.stage];
  if (config.backend === 'local') {
    const maxOutputTokens = Math.min(usual, Math.floor(config.localContextTokens * LOCAL_OUTPUT_SHARE));
    return { maxOutputTokens, squeezed: false, maxCost: 0, reservation: 0 };
  }
  const requests = config.backend === 'cli' ? CLIENT_REQUESTS : 1;
  const price = priceOf(config, request.stage);
  const bytes = Buffer.byteLength(request.system + request.prompt + JSON.stringify(request.schema));
  const inputTokens = bytes / BYTES_PER_TOKEN + FRAMING_TOKENS;
  const affordable = Math.floor((left / requests - costOf(price, inputTokens, 0)) / price.output);
  if (!(affordable >= MIN_OUTPUT_TOKENS)) return undefined;
  const maxOutputTokens = Math.min(usual, affordable);
  const maxCost = costOf(price, inputTokens, maxOutputTokens);
  return { maxOutputTokens, squeezed: maxOutputTokens < usual, maxCost, reservation: maxCost * requests };
}
