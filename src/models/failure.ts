import { CasebookError } from '../text/errors';
import { redact } from '../text/redact';
import { clip, oneLine } from '../text/shorten';

interface Handling {
  /**
   * `source`: this source is at fault and uses up an attempt. `service`: the next source may fare better, but no
   * attempt is used up. `queue`: no source can succeed for now.
   */
  blame: 'source' | 'service' | 'queue';
  /** Worth trying again within seconds. */
  passing?: boolean;
}

const HANDLING = {
  'bad-reply': { blame: 'source' },
  refusal: { blame: 'source' },
  'cut-off': { blame: 'source' },
  'too-long': { blame: 'source' },
  timeout: { blame: 'source' },
  rejected: { blame: 'service' },
  'server-error': { blame: 'service', passing: true },
  'rate-limit': { blame: 'queue', passing: true },
  overloaded: { blame: 'queue', passing: true },
  unreachable: { blame: 'queue', passing: true },
  'usage-limit': { blame: 'queue' },
  'not-signed-in': { blame: 'queue' },
  'bad-key': { blame: 'queue' },
  'no-key': { blame: 'queue' },
  'no-credential': { blame: 'queue' },
  'no-login-token': { blame: 'queue' },
  'bad-credential': { blame: 'queue' },
  'route-changed': { blame: 'queue' },
  'route-unsupported': { blame: 'queue' },
  'no-credit': { blame: 'queue' },
  'no-model': { blame: 'queue' },
  'no-client': { blame: 'queue' },
  cap: { blame: 'queue' },
  cancelled: { blame: 'queue' },
} satisfies Record<string, Handling>;

export type FailureKind = keyof typeof HANDLING;

export const handlingOf = (kind: FailureKind): Handling => HANDLING[kind];

/** No call can succeed until the user changes something. A limit, in contrast, passes by itself. */
export function needsUser(code: string): boolean {
  const handling = (HANDLING as Record<string, Handling | undefined>)[code];
  return handling?.blame === 'queue' && !handling.passing && !['cap', 'usage-limit', 'cancelled'].includes(code);
}

const MESSAGES: Record<FailureKind, string> = {
  'bad-reply': 'The model did not reply with the JSON that was asked for. If that goes on, choose another model.',
  refusal: 'The model refused this source. Remove the passage that it objects to, or delete the source.',
  'cut-off': 'The model’s reply was cut off. The next attempt sends the source in smaller parts.',
  'too-long': 'The request was too long for the model. For a local model, lower the setting `localContextTokens`.',
  timeout: 'The model did not answer in time. If that goes on, raise the setting `timeoutSeconds`.',
  rejected: 'The endpoint rejected the request. Check the model settings with `casebook config`.',
  'server-error': 'The endpoint had an internal error. Casebook will try again later.',
  'rate-limit': 'The endpoint’s rate limit was reached. Casebook will try again later.',
  overloaded: 'The endpoint is overloaded. Casebook will try again later.',
  unreachable:
    'The endpoint could not be reached. Check the network, or start the local model’s server. If your proxy has changed, run `casebook init` again.',
  'usage-limit': 'The subscription’s usage limit is reached. Distilling is paused until it resets.',
  'not-signed-in':
    'Claude Code is not signed in, or its login has expired. Run `claude` once in a terminal and sign in.',
  'bad-key':
    'The API key was not accepted. Enter a valid one in Obsidian, or set ANTHROPIC_API_KEY and run `casebook init`.',
  'no-key':
    'There is no API key for the pinned endpoint here. Open Obsidian, or set ANTHROPIC_API_KEY and run `casebook distill` (or `casebook init`, to pin a new key).',
  'no-credential':
    'A credential that your shell had when you connected is not set here, or has changed. Run `casebook distill` in that shell, or `casebook init` to pin a new one.',
  'no-login-token':
    'Your login is a token that Claude Code keeps from hooks, so only `casebook distill`, in a shell that has it, can distil. To distil in the background, put the token under "env" in Claude Code’s settings.json, or sign in with `claude`, and run `casebook init` again.',
  'bad-credential':
    'The gateway or cloud did not accept Claude Code’s credential. Renew it, and check that `claude` works.',
  'route-changed':
    'Claude Code’s endpoint or credential has changed since you connected, so nothing is sent. Run `casebook init` to follow it.',
  'route-unsupported':
    'Casebook cannot reproduce the way that Claude Code reaches its model, so nothing is sent. Choose the API or the local backend.',
  'no-credit': 'The account has no credit left. Add some in the Anthropic Console.',
  'no-model': 'The endpoint does not have the chosen model. Check the model settings with `casebook config`.',
  'no-client': 'Claude Code could not be run. Install or update it, then run `casebook init` again.',
  cap: 'The budget does not cover another call. Wait for tomorrow’s, or run `casebook distill --budget USD`.',
  cancelled: 'Distilling was stopped. Run it again to go on.',
};

/** This process lacks a secret that another one, such as Obsidian or a terminal, may have. */
export const isMissingSecret = (code: string | undefined): boolean =>
  code === 'no-key' || code === 'no-credential' || code === 'no-login-token';

const MAX_DETAIL = 240;

/** Why a call gave no usable reply. `detail` is the other side's own account, which may echo what it was sent. */
export class ModelError extends CasebookError {
  declare readonly code: FailureKind;

  constructor(
    kind: FailureKind,
    detail = '',
    readonly retryAfterMs?: number,
  ) {
    super(kind, detail ? `${MESSAGES[kind]} (${clip(oneLine(redact(detail)), MAX_DETAIL)})` : MESSAGES[kind]);
  }
}

/** What an HTTP error means, from any of the backends. */
export function kindOfStatus(status: number, text: string): FailureKind {
  if (status === 402 || /credit balance/i.test(text)) return 'no-credit';
  if (/reached your specified .{0,20}usage limits?/i.test(text)) return 'usage-limit';
  if (status === 401 || status === 403) return 'bad-key';
  if (status === 404) return 'no-model';
  if (status === 429) return 'rate-limit';
  if (status === 503 || status === 529) return 'overloaded';
  if (status === 413 || /too long|context (size|length|window)/i.test(text)) return 'too-long';
  return status >= 500 || status === 408 ? 'server-error' : 'rejected';
}

export const retryAfterMs = (header: string | null | undefined): number | undefined =>
  Number(header) > 0 ? Number(header) * 1000 : undefined;
