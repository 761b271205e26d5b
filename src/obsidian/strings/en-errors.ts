import type { FailureKind } from '../../models/failure';

export const enErrors = {
  'bad-reply': 'The model did not reply in the form that was asked for. If that goes on, choose another model.',
  refusal: 'The model refused this source. Remove the passage that it objects to, or delete the source.',
  'cut-off': 'The model’s reply was cut off. The next attempt sends the source in smaller parts.',
  'too-long': 'The request was too long for the model. For a local model, lower its context size in the settings.',
  timeout: 'The model did not answer in time. If that goes on, raise the time limit in the settings.',
  rejected: 'The endpoint rejected the request. Check the models in the settings.',
  'server-error': 'The endpoint had an internal error. Casebook will try again later.',
  'rate-limit': 'The rate limit was reached. Casebook will try again later.',
  overloaded: 'The endpoint is overloaded. Casebook will try again later.',
  unreachable: 'The endpoint could not be reached. Check the network, or start the local model’s server.',
  'usage-limit': 'Your usage limit is reached. Distilling goes on when it resets.',
  'not-signed-in': 'Claude Code is not signed in. Sign in there, then retry.',
  'bad-key': 'The API key was not accepted. Enter a valid one.',
  'no-key': 'Casebook has no API key on this device.',
  'no-credential': 'Obsidian does not have the credential that your shell has. Claude Code sessions distil with it.',
  'no-login-token':
    'Your login is a token that only your shell has. Run “casebook distill” there, or sign in to Claude Code and connect again.',
  'bad-credential': 'The gateway or cloud did not accept Claude Code’s credential. Renew it, then retry.',
  'route-changed': 'Claude Code’s endpoint or credential has changed, so nothing is sent. Connect again to follow it.',
  'route-unsupported':
    'Casebook cannot reproduce the way that Claude Code reaches its model, so nothing is sent. Choose an API key or a local model.',
  'no-credit': 'The account has no credit left. Add some in the Anthropic Console, then retry.',
  'no-model': 'The endpoint does not have the chosen model. Check the models in the settings.',
  'no-client': 'Claude Code could not be run. Install or update it, then connect again.',
  cap: 'Today’s cap does not cover another call. Distilling goes on tomorrow, or when you raise it.',
  cancelled: 'Stopped. What was paid for is kept, and new sessions are still distilled.',
} satisfies Record<FailureKind, string>;
