import { BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk/client';
import { APIConnectionError, APIError } from '@anthropic-ai/sdk/core/error';
import { Messages, type Message, type StopReason } from '@anthropic-ai/sdk/resources/messages/messages';
import { onAbort } from '../machine/abort';
import type { Config } from '../machine/config';
import { parseJson } from '../machine/files';
import { messageOf } from '../text/errors';
import { fieldsOf, stringOf } from '../text/fields';
import { takesEffort, type Answer, type Send } from './backend';
import { kindOfStatus, ModelError, retryAfterMs, type FailureKind } from './failure';
import { ANTHROPIC_ENDPOINT } from './route';

/** Longer than any sensible `timeoutSeconds`, which is enforced through the call's signal. */
const SDK_TIMEOUT_MS = 3_600_000;

const OWN_HEADERS = /^(accept|content-type|user-agent|anthropic-(version|dangerous-direct-browser-access))$/;

const FAILED_STOPS: Partial<Record<StopReason, FailureKind>> = {
  refusal: 'refusal',
  max_tokens: 'cut-off',
  model_context_window_exceeded: 'too-long',
  schema_enforcement_failed: 'bad-reply',
};

/** The SDK also sends whatever `ANTHROPIC_CUSTOM_HEADERS` names, which belongs to some session's gateway. */
class PinnedClient extends BaseAnthropic {
  protected override async prepareRequest(request: RequestInit): Promise<void> {
    const own = [...new Headers(request.headers)].filter(([name]) => OWN_HEADERS.test(name));
    request.headers = new Headers([...own, ['x-api-key', this.apiKey ?? '']]);
  }
}

function readMessage({ content, stop_reason: stop, usage }: Message): Answer {
  const kind = stop && FAILED_STOPS[stop];
  return {
    reply: parseJson(content.map((block) => (block.type === 'text' ? block.text : '')).join('')),
    failure: kind ? new ModelError(kind) : undefined,
    usage: { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens },
  };
}

function readError(error: unknown, endpoint: string): ModelError {
  if (error instanceof APIConnectionError)
    return new ModelError('unreachable', `${endpoint}: ${messageOf(error.cause ?? error)}`);
  if (!(error instanceof APIError)) return new ModelError('server-error', `not a Messages reply: ${messageOf(error)}`);
  const { status = 0, message, headers, error: body } = error as APIError;
  // The SDK's message is the whole JSON reply, of which a person needs one sentence.
  const said = stringOf(fieldsOf(fieldsOf(body).error).message) || message;
  return new ModelError(kindOfStatus(status, message), said, retryAfterMs(headers?.get('retry-after')));
}

export function apiBackend(config: Config, apiKey: string, fetch: ClientOptions['fetch']): Send {
  const baseURL = config.endpoint || ANTHROPIC_ENDPOINT;
  const messages = new Messages(
    new PinnedClient({
      apiKey,
      baseURL,
      fetch,
      fetchOptions: { redirect: 'error' },
      // The SDK's own retries would not be in the ledger.
      maxRetries: 0,
      timeout: SDK_TIMEOUT_MS,
      logLevel: 'off',
      dangerouslyAllowBrowser: true,
    }),
  );

  return ({ model, system, prompt, schema, maxOutputTokens, signal }) =>
    new Promise((resolve) => {
      // Obsidian's `requestUrl` cannot be cancelled, so after a cancellation its answer is ignored.
      onAbort(signal, () => resolve({}));
      const format = { type: 'json_schema', schema: { ...schema } } as const;
      messages
        .create(
          {
            model,
            system,
            messages: [{ role: 'user', content: prompt }],
            max_tokens: maxOutputTokens,
            output_config: { format, ...(takesEffort(model) && { effort: 'low' }) },
          },
          { signal },
        )
        .then(readMessage)
        .then(resolve, (error: unknown) => resolve({ failure: readError(error, baseURL) }));
    });
}
