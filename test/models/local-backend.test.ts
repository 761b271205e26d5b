import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { configure } from '../../src/machine/machine';
import { callsOn } from '../../src/models/ledger';
import { pinPayer } from '../../src/models/payer';
import { localDay } from '../../src/text/dates';
import { DUMMY_KEY } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { ask, REQUEST } from './support';

const completion = (content, finish_reason = 'stop') => ({
  body: { choices: [{ finish_reason, message: { content } }], usage: { prompt_tokens: 70, completion_tokens: 7 } },
});

/** A sandbox whose backend is an OpenAI-compatible server that answers with `respond(box)`. */
async function withServer(respond, { base = '/v1', ollama = false, ...config } = {}) {
  const box = await scratch({ config });
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method === 'GET')
      return response.writeHead(ollama ? 200 : 404).end(ollama ? '{"version":"0.32.3"}' : '');
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    const { status = 200, headers, body, hang } = respond(box);
    if (!hang) response.writeHead(status, headers).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${server.address().port}${base}`;
  configure(box.machine(), pinPayer(box.machine(), 'local', { endpoint }));
  return { box, requests };
}

it.each(['', '/v1', '/v1/', '/v1/chat/completions'])('finds the API from an endpoint ending in "%s"', async (base) => {
  const { box, requests } = await withServer(() => completion('{"lessons":[]}'), { base });
  await ask(box);
  expect(requests[0].url).toBe('/v1/chat/completions');
});

it('sends the schema and no key, and costs nothing even with no budget', async () => {
  const { box, requests } = await withServer(() => completion('{"lessons":[1]}'), { localModel: 'm', dailyBudget: 0 });
  expect(await ask(box)).toEqual({ lessons: [1] });
  expect(requests[0].body).toMatchObject({ model: 'm', response_format: { json_schema: { schema: REQUEST.schema } } });
  expect(requests[0].body.response_format.json_schema.schema.properties.lessons.maxItems).toBeGreaterThan(0);
  expect(requests[0].body.messages[0].content).toContain(JSON.stringify(REQUEST.schema));
  expect(JSON.stringify(requests)).not.toContain(DUMMY_KEY);
  expect(callsOn(box.machine(), localDay())).toMatchObject([{ cost: 0, inputTokens: 70, outputTokens: 7 }]);
});

it('tells Ollama the context that the source was split for, and not to cut it', async () => {
  const body = { message: { content: '{"lessons":[1]}' }, done_reason: 'stop', prompt_eval_count: 70, eval_count: 7 };
  const { box, requests } = await withServer(() => ({ body }), { ollama: true, localModel: 'm' });
  expect(await ask(box)).toEqual({ lessons: [1] });
  expect(requests).toMatchObject([{ url: '/api/chat', body: { options: { num_ctx: 8192 }, truncate: false } }]);
});

it('reads JSON that follows thinking or stands in a fence', async () => {
  const { box } = await withServer(() => completion('<think>maybe {a}</think>\n```json\n{"lessons":[]}\n```'));
  expect(await ask(box)).toEqual({ lessons: [] });
});

it.each([
  ['cut-off', () => completion('{"les', 'length')],
  ['bad-reply', () => completion('No lessons today.')],
  ['too-long', () => ({ status: 400, body: { error: { message: 'exceeds the available context size' } } })],
  ['no-model', () => ({ status: 404, body: { error: 'model not found' } })],
  ['timeout', () => ({ hang: true })],
  ['rejected', (box) => ({ status: 307, headers: { location: `${box.api.url}/v1/messages` } })],
])('fails with %s, and sends the text nowhere else', async (code, respond) => {
  const { box } = await withServer(respond, { timeoutSeconds: 2 });
  await expect(ask(box)).rejects.toMatchObject({ code });
  expect(box.api.requests).toEqual([]);
});
