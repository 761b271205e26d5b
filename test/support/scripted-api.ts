// A stand-in for the Anthropic Messages API on loopback. It proves the plumbing, and never the quality of a model.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';

export const toolUse = (name, input) => ({ type: 'tool_use', name, input });
export const httpError = (status, type, message = type, headers = {}) => ({
  status,
  headers,
  error: { type, message },
});
/** A reply that ends for an unusual reason, such as `refusal` or `max_tokens`. */
export const stopped = (stopReason, text = '') => ({ stopReason, blocks: [text] });
export const never = () => new Promise(() => {});

const textsOf = (content = []) => (typeof content === 'string' ? [content] : content.map((block) => block.text ?? ''));
export const requestText = (body) =>
  [body.system, ...body.messages.map(({ content }) => content)].flatMap(textsOf).join('\n');

const schemaTool = (body) => body.tools?.find(({ name }) => name === 'StructuredOutput');
/** The reply schema of one of Casebook's own requests, through either backend; undefined for a session's request. */
export const schemaOf = (body) => schemaTool(body)?.input_schema ?? body.output_config?.format?.schema;
export const structured = (body, value) =>
  schemaTool(body) ? toolUse('StructuredOutput', value) : JSON.stringify(value);

/** `script` maps part of a prompt to the replies of that turn, one for each request that follows it. */
function scriptedReply(script, { messages }) {
  let step = 0;
  for (const { role, content } of messages.toReversed()) {
    if (role === 'assistant') step++;
    const typed = role === 'user' ? textsOf(content).filter((text) => !text.startsWith('<system-reminder>')) : [];
    const prompt = Object.keys(script).find((part) => typed.some((text) => text.includes(part)));
    if (prompt) return script[prompt][step];
  }
}

const BYTES_PER_TOKEN = 3;
const tokensIn = (value) => Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);

/** Tokens in proportion to the request and the reply. A request that asks for caching is written to the cache whole. */
export function usageOf(body, content) {
  const request = [body.system, body.messages, body.tools, body.output_config];
  const ttl = /"cache_control":{[^}]*}/.exec(JSON.stringify(request))?.[0];
  const [tokens, forAnHour] = [tokensIn(request), ttl?.includes('"1h"')];
  const written = ttl ? tokens : 0;
  return {
    input_tokens: tokens - written,
    output_tokens: tokensIn(content),
    cache_read_input_tokens: 0,
    cache_creation_input_tokens: written,
    cache_creation: {
      ephemeral_5m_input_tokens: forAnHour ? 0 : written,
      ephemeral_1h_input_tokens: forAnHour ? written : 0,
    },
  };
}

/** For `api.usage`, where a test needs every call to cost the same. */
export const FIXED_USAGE = () => ({ input_tokens: 1000, output_tokens: 100 });

function asMessage(reply, body, countTokens) {
  const content = [reply.blocks ?? reply]
    .flat()
    .map((block) =>
      typeof block === 'string' ? { type: 'text', text: block } : { id: `toolu_${randomUUID()}`, ...block },
    );
  const stop_reason = reply.stopReason ?? (content.at(-1).type === 'tool_use' ? 'tool_use' : 'end_turn');
  const [{ model }, usage] = [body, countTokens(body, content)];
  return { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content, stop_reason, usage };
}

function eventsOf({ content, stop_reason, ...message }) {
  const blocks = content.flatMap((block, index) => {
    const [start, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    return [
      { type: 'content_block_start', index, content_block: { ...block, ...start } },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ];
  });
  return [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    ...blocks,
    { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
    { type: 'message_stop' },
  ];
}

const asServerEvent = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

/** One frame of AWS's binary event stream: two lengths, their checksum, the headers, the payload, and a checksum of all. */
function asAwsEvent(event) {
  const word = (number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
  // A gzip file ends with the CRC-32 of its content, and then its length.
  const checked = (bytes) => Buffer.concat([bytes, gzipSync(bytes).subarray(-8, -4).reverse()]);
  const header = (name, value) =>
    `${String.fromCharCode(name.length)}${name}\x07\0${String.fromCharCode(value.length)}${value}`;
  const headers =
    header(':event-type', 'chunk') + header(':content-type', 'application/json') + header(':message-type', 'event');
  const rest = Buffer.from(headers + JSON.stringify({ bytes: Buffer.from(JSON.stringify(event)).toString('base64') }));
  return checked(Buffer.concat([checked(Buffer.concat([word(rest.length + 16), word(headers.length)])), rest]));
}

/** The paths at which Anthropic and Foundry, Vertex and Bedrock take a message. The last two name the model there. */
const MESSAGE_PATH =
  /^\/v1\/messages$|\/models\/([^/]+):streamRawPredict$|^\/model\/([^/]+)\/invoke-with-response-stream$/;

/** `api.answer(body)` is asked first, then `api.script`; anything else is answered with "ok". */
export async function startApi() {
  const server = createServer(async (request, response) => {
    const send = (status, value, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const body = await json(request).catch(() => undefined);
    api.paths.push(request.url);
    const [path, vertexModel, bedrockModel] = MESSAGE_PATH.exec(request.url.split('?')[0]) ?? [];
    if (!path || !body) return send(404, httpError(404, 'not_found_error'));
    body.model ??= vertexModel ?? bedrockModel;

    api.requests.push({ headers: request.headers, body });
    const reply = (await api.answer?.(body)) ?? scriptedReply(api.script, body) ?? 'ok';
    if (reply.error) return send(reply.status, { type: 'error', error: reply.error }, reply.headers);
    const message = asMessage(reply, body, api.usage);
    if (bedrockModel) return response.writeHead(200).end(Buffer.concat(eventsOf(message).map(asAwsEvent)));
    if (!body.stream) return send(200, message);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(eventsOf(message).map(asServerEvent).join(''));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const api = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    /** Of every request, also those that are not for a message. */
    paths: [],
    usage: usageOf,
    script: {},
    answer: undefined,
    close: () => server.close().closeAllConnections(),
  };
  return api;
}
