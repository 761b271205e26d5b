// A stand-in for the Anthropic Messages API on loopback. It proves the plumbing, and never the quality of a model.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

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

function asMessage(reply, model) {
  const content = [reply.blocks ?? reply]
    .flat()
    .map((block) =>
      typeof block === 'string' ? { type: 'text', text: block } : { id: `toolu_${randomUUID()}`, ...block },
    );
  const stop_reason = reply.stopReason ?? (content.at(-1).type === 'tool_use' ? 'tool_use' : 'end_turn');
  const usage = { input_tokens: 1000, output_tokens: 100 };
  return { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content, stop_reason, usage };
}

function asEvents({ content, stop_reason, ...message }) {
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
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join('');
}

/** `api.answer(body)` is asked first, then `api.script`; anything else is answered with "ok". */
export async function startApi() {
  const server = createServer(async (request, response) => {
    const send = (status, value, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const body = await json(request).catch(() => undefined);
    if (request.url.split('?')[0] !== '/v1/messages' || !body) return send(404, httpError(404, 'not_found_error'));

    api.requests.push({ headers: request.headers, body });
    const reply = (await api.answer?.(body)) ?? scriptedReply(api.script, body) ?? 'ok';
    if (reply.error) return send(reply.status, { type: 'error', error: reply.error }, reply.headers);
    const message = asMessage(reply, body.model);
    if (!body.stream) return send(200, message);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(asEvents(message));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const api = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    script: {},
    answer: undefined,
    close: () => server.close().closeAllConnections(),
  };
  return api;
}
