import type { ModelError } from './failure';
import type { ModelRequest } from './model';

export interface BackendCall extends Pick<ModelRequest, 'system' | 'prompt' | 'schema'> {
  model: string;
  maxOutputTokens: number;
  /** The most that one request can cost, in dollars. */
  maxCost: number;
  /** Whether a reply is what was asked for. */
  accepts: (reply: unknown) => boolean;
  /** Fires on a time-out or when the user cancels. The backend then ends what it started, and settles soon. */
  signal: AbortSignal;
}

export interface Usage {
  /** All of them, cached or not. */
  inputTokens: number;
  outputTokens: number;
  /** The input tokens that were read from the prompt cache, and written to it for five minutes or for an hour. */
  cached?: { read: number; written: number; writtenForAnHour: number };
  /** The model that answered, where that can differ from the one that was asked for. */
  model?: string;
}

/** A failure has a usage too when it was paid for. */
export interface Answer {
  reply?: unknown;
  failure?: ModelError;
  usage?: Usage;
}

/** Makes one attempt. Metering, retries and the time limit are the caller's. */
export type Send = (call: BackendCall) => Promise<Answer>;

/** Models from before effort could be chosen answer 400 when it is. */
export const takesEffort = (model: string): boolean => !/(haiku|sonnet)-4-5|claude-3/.test(model);
