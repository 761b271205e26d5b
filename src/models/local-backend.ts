import http from 'node:http';
import https from 'node:https';
import * as z from 'zod/mini';
import { onAbort } from '../machine/abort';
import type { Config } from '../machine/config';
import { parseJson } from '../machine/files';
import { messageOf } from '../text/errors';
import type { Answer, Send } from './backend';
import { kindOfStatus, ModelError, retryAfterMs } from './failure';

const maybeText = z.nullish(z.string());
const COMPLETION = z.object({
  choices: z.array(
    z.object({ finish_reason: maybeText, message: z.object({ content: maybeText, refusal: maybeText }) }),
  ),
  usage: z.nullish(z.partial(z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }))),
});

/** More than a part that fits a local context has to offer. */
const MAX_ITEMS = 8;

/** A small model can repeat the items of a list until it runs out of room, unless the schema makes it stop. */
const withShortLists = (schema: object): unknown =>
  JSON.parse(JSON.stringify(schema), (_, node: { type?: unknown } | null) =>
    node?.type === 'array' ? { maxItems: MAX_ITEMS, ...node } : node,
  );

/** People give the server's address with or without the path at which every such server keeps its API. */
function completionsUrl(endpoint: string): URL {
  const url = new URL(endpoint);
  const base = url.pathname === '/' ? '/v1' : url.pathname.replace(/\/chat\/completions$/, '');
  url.pathname = `${base}/chat/completions`;
  return url;
}

/** Node's own client follows no redirect, uses no proxy and knows no CORS: text goes to the endpoint or nowhere. */
function post(url: URL, body: object, signal: AbortSignal): Promise<[http.IncomingMessage, string]> {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/json' }, agent: false };
    const request = (url.protocol === 'https:' ? https : http).request(url, options, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
      response.on('error', reject).on('end', () => resolve([response, text]));
    });
    request.on('error', reject).end(JSON.stringify(body));
    onAbort(signal, () => request.destroy());
  });
}

/** Reasoning models think aloud before the JSON, and servers that cannot enforce a schema let it be fenced. */
const jsonIn = (content: string): unknown =>
  parseJson(content) ??
  parseJson(content.slice(content.indexOf('{', content.indexOf('</think>')), content.lastIndexOf('}') + 1));

function readResponse({ statusCode: status = 0, headers }: http.IncomingMessage, text: string): Answer {
  if (status !== 200) {
    const kind = kindOfStatus(status, text);
    // This backend never sends a key, so that there is none to correct.
    const known = kind === 'bad-key' ? 'rejected' : kind;
    return { failure: new ModelError(known, `${status} ${text}`, retryAfterMs(headers['retry-after'])) };
  }
  const completion = COMPLETION.safeParse(parseJson(text)).data;
  const choice = completion?.choices[0];
  if (!choice) return { failure: new ModelError('server-error', 'not a chat completion') };
  const usage = {
    inputTokens: completion.usage?.prompt_tokens ?? 0,
    outputTokens: completion.usage?.completion_tokens ?? 0,
  };
  if (choice.finish_reason === 'length') return { failure: new ModelError('cut-off'), usage };
  if (choice.message.refusal) return { failure: new ModelError('refusal'), usage };
  return { reply: jsonIn(choice.message.content ?? ''), usage };
}

/** Any OpenAI-compatible server: llama.cpp, Ollama, LM Studio. */
export const localBackend =
  ({ endpoint }: Config): Send =>
  async ({ model, system, prompt, schema, maxOutputTokens, signal }) => {
    const body = {
      ...(model && { model }),
      messages: [
        // These servers only enforce a schema. The model would never see what its fields are for.
        { role: 'system', content: `${system}\n\nReply with JSON that fits this schema:\n${JSON.stringify(schema)}` },
        { role: 'user', content: prompt },
      ],
      max_tokens: maxOutputTokens,
      temperature: 0.2,
      response_format: {
        type: 'json_schema',
        json_schema: { name: 'reply', strict: true, schema: withShortLists(schema) },
      },
    };
    return post(completionsUrl(endpoint), body, signal).then(
      ([response, text]) => readResponse(response, text),
      (error: unknown) => ({ failure: new ModelError('unreachable', `${endpoint}: ${messageOf(error)}`) }),
    );
  };
