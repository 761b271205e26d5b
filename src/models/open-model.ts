import { clearTimeout, setTimeout } from 'node:timers';
import { onAbort } from '../machine/abort';
import { withLock } from '../machine/lock';
import type { Machine } from '../machine/machine';
import { redact } from '../text/redact';
import type { Answer, BackendCall, Send } from './backend';
import { allowanceFor, leftOf, maxInputCharacters, openBudget, overBudget, type Budget } from './budget';
import { handlingOf, ModelError } from './failure';
import { reserve } from './ledger';
import type { Model, ModelRequest } from './model';
import { costOfUsage, modelFor } from './prices';
import { networkEnv } from './route-variables';

export interface ModelOptions {
  /** From `chooseKey`. */
  key?: string;
  /** Today's cap unless given. */
  budget?: Budget;
  /** The hash of the source that the calls are for. */
  source?: string;
  fetch?: typeof fetch;
  /** No further call is made. The one under way is paid for already, so its reply is waited for. */
  signal?: AbortSignal;
  /** Breaks off the call under way, which is then recorded at its highest possible cost. */
  abandon?: AbortSignal;
}

const RETRY_DELAYS_MS = [500, 1500];
/** A longer `retry-after` pauses the queue instead of holding the lock. */
const MAX_RETRY_DELAY_MS = 15_000;
/** The longest delay that a timer takes. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Only the chosen backend is loaded, and none ever stands in for another. */
async function openBackend(machine: Machine, { key, fetch }: ModelOptions): Promise<Send> {
  const { config } = machine;
  if (config.backend === 'local') return (await import('./local-backend')).localBackend(config);
  if (config.backend === 'cli' && (key || config.payer !== 'key')) {
    return (await import('./cli-backend')).cliBackend(machine, key);
  }
  if (!key) throw new ModelError('no-key');
  const send = fetch ?? (await import('./proxy-fetch')).proxyFetch(networkEnv(config, machine.env));
  return (await import('./api-backend')).apiBackend(config, key, send);
}

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      stopListening();
      resolve();
    }, ms);
    const stopListening = onAbort(signal, () => {
      clearTimeout(timer);
      resolve();
    });
  });
}

async function sendInTime(
  send: Send,
  call: Omit<BackendCall, 'signal'>,
  seconds: number,
  cancel: AbortSignal | undefined,
): Promise<Answer> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), Math.min(seconds * 1000, MAX_TIMEOUT_MS));
  const stopListening = onAbort(cancel, () => limit.abort());
  try {
    const answer = await send({ ...call, signal: limit.signal });
    if (!limit.signal.aborted || answer.reply) return answer;
    return { failure: cancel?.aborted ? new ModelError('cancelled') : new ModelError('timeout', `${seconds} s`) };
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}

function isAcceptable(reply: unknown, { schema, accepts }: ModelRequest): boolean {
  if (typeof reply !== 'object' || reply === null) return false;
  return accepts?.(reply) ?? ((schema as { required?: string[] }).required ?? []).every((name) => name in reply);
}

/** One line of the ledger: the most that the call can cost is reserved first, and corrected when it ends. */
async function meteredCall(
  machine: Machine,
  send: Send,
  request: ModelRequest,
  options: ModelOptions,
): Promise<Answer> {
  const { config } = machine;
  const { stage, system, prompt, schema } = request;
  const { budget = openBudget(config.dailyBudget), source, abandon } = options;
  const model = modelFor(config, stage);

  const { settle, reservation, squeezed, ...limits } = await withLock(machine, 'ledger', () => {
    const allowance = allowanceFor(config, request, leftOf(machine, budget));
    if (!allowance) throw overBudget(budget);
    const cost = allowance.reservation;
    budget.charged += cost;
    return { ...allowance, settle: reserve(machine, { stage, model, source, backfill: budget.backfill, cost }) };
  });
  const accepts = (reply: unknown): boolean => isAcceptable(reply, request);
  const call = { model, system, prompt, schema, accepts, ...limits };
  const answer = await sendInTime(send, call, config.timeoutSeconds, abandon);

  const { usage, reply } = answer;
  let failure = answer.failure ?? (accepts(reply) ? undefined : new ModelError('bad-reply'));
  if (failure?.code === 'cut-off' && squeezed) failure = overBudget(budget);
  // An error reply costs nothing, but a call that was broken off may well have been billed.
  const isFree = !usage && failure && failure.code !== 'timeout' && failure.code !== 'cancelled';
  const priced = usage ? costOfUsage(config, stage, usage) : NaN;
  const cost = isFree ? 0 : Number.isFinite(priced) ? priced : reservation;
  settle({
    model: usage?.model ?? model,
    inputTokens: usage?.inputTokens,
    outputTokens: usage?.outputTokens,
    cost,
    outcome: failure?.code ?? 'ok',
  });
  budget.charged += cost - reservation;
  return { reply, failure };
}

/** The configured backend, behind the ledger, the cap, a time limit and bounded retries. */
export function openModel(machine: Machine, options: ModelOptions): Model {
  return {
    maxInputCharacters: maxInputCharacters(machine.config),
    async ask(asked) {
      // Sources are redacted when they are read, but a prompt also quotes notes that the user wrote.
      const request = { ...asked, prompt: redact(asked.prompt) };
      const send = await openBackend(machine, options);
      for (let attempt = 0; ; attempt++) {
        if (options.signal?.aborted) throw new ModelError('cancelled');
        const { reply, failure } = await meteredCall(machine, send, request, options);
        if (!failure) return reply;
        const usualDelay = handlingOf(failure.code).passing ? RETRY_DELAYS_MS[attempt] : undefined;
        const delay = failure.retryAfterMs ?? usualDelay ?? 0;
        if (usualDelay === undefined || delay > MAX_RETRY_DELAY_MS) throw failure;
        await pause(delay, options.signal);
      }
    },
  };
}
