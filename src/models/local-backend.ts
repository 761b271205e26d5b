import * as z from 'zod/mini';
import type { Config } from '../machine/config';
import { parseJson } from '../machine/files';
import { messageOf } from '../text/errors';
import type { Answer, BackendCall, Send } from './backend';
import { kindOfStatus, ModelError, retryAfterMs } from './failure';
import { sendRequest, type HttpReply } from './http';

const maybeText = z.nullish(z.string());
const COMPLETION = z.object({
  choices: z.array(
    z.object({ finish_reason: maybeText, message: z.object({ content: maybeText, refusal: maybeText }) }),
  ),
  usage: z.nullish(z.partial(z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }))),
});

const OLLAMA_REPLY = z.object({
  message: z.object({ content: maybeText }),
  done_reason: maybeText,
  prompt_eval_count: z.nullish(z.number()),
  eval_count: z.nullish(z.number()),
});

const TEMPERATURE = 0.2;
/** More items than a part that fits a local context can yield. */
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

/** Reasoning models think aloud before the JSON, and servers that cannot enforce a schema let it be fenced. */
const jsonIn = (content: string): unknown =>
  parseJson(content) ??
  parseJson(content.slice(content.indexOf('{', content.indexOf('</think>')), content.lastIndexOf('}') + 1));

function failureOf({ status, headers, text }: HttpReply): Answer {
  const kind = kindOfStatus(status, text);
  // This backend sends no key, so the error must not ask the user to correct one.
  const known = kind === 'bad-key' ? 'rejected' : kind;
  return { failure: new ModelError(known, `${status} ${text}`, retryAfterMs(headers['retry-after'])) };
}

function readCompletion(text: string): Answer {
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

function readOllamaReply(text: string): Answer {
  const reply = OLLAMA_REPLY.safeParse(parseJson(text)).data;
  if (!reply) return { failure: new ModelError('server-error', 'not a chat reply') };
  const usage = { inputTokens: reply.prompt_eval_count ?? 0, outputTokens: reply.eval_count ?? 0 };
  if (reply.done_reason === 'length') return { failure: new ModelError('cut-off'), usage };
  return { reply: jsonIn(reply.message.content ?? ''), usage };
}

const chatOf = ({ model, system, prompt, schema }: BackendCall): object => ({
  ...(model && { model }),
  messages: [
    // These servers only enforce a schema. The model would never see what its fields are for.
    { role: 'system', content: `${system}\n\nReply with JSON that fits this schema:\n${JSON.stringify(schema)}` },
    { role: 'user', content: prompt },
  ],
});

const completionRequest = (call: BackendCall): object => ({
  ...chatOf(call),
  max_tokens: call.maxOutputTokens,
  temperature: TEMPERATURE,
  response_format: {
    type: 'json_schema',
    json_schema: { name: 'reply', strict: true, schema: withShortLists(call.schema) },
  },
});

/**
 * Ollama's OpenAI-compatible API reads 4,096 tokens by default and drops the rest without a word. Only its own API can
 * set the context, and ask for an error in place of the cut.
 */
const ollamaRequest = (call: BackendCall, contextTokens: number): object => ({
  ...chatOf(call),
  format: withShortLists(call.schema),
  options: { num_ctx: contextTokens, num_predict: call.maxOutputTokens, temperature: TEMPERATURE },
  truncate: false,
  shift: false,
  think: false,
  stream: false,
});

async function chat({ endpoint, localContextTokens }: Config, call: BackendCall): Promise<Answer> {
  const { signal } = call;
  const completions = completionsUrl(endpoint);
  const { text: about } = await sendRequest(new URL('../../api/version', completions), { signal });
  const isOllama = typeof parseJson<{ version?: unknown } | null>(about)?.version === 'string';
  const [url, body, read] = isOllama
    ? [new URL('../../api/chat', completions), ollamaRequest(call, localContextTokens), readOllamaReply]
    : [completions, completionRequest(call), readCompletion];
  const headers = { 'content-type': 'application/json' };
  const reply = await sendRequest(url, { headers, body: JSON.stringify(body), signal });
  return reply.status === 200 ? read(reply.text) : failureOf(reply);
}

/** Ollama, or any OpenAI-compatible server such as llama.cpp and LM Studio. No proxy is used. */
export const localBackend =
  (config: Config): Send =>
  (call) =>
    chat(config, call).catch((error: unknown) => ({
      failure: new ModelError('unreachable', `${config.endpoint}: ${messageOf(error)}`),
    }));
