import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { callsOn, spentToday } from '../../src/models/ledger';
import { localDay } from '../../src/text/dates';
import { DUMMY_KEY } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { httpError, never, startApi, stopped } from '../support/scripted-api';
import { ask, REQUEST } from './support';

const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');

afterEach(() => vi.unstubAllEnvs());

it('asks for schema-constrained JSON, with no tools and no sampling parameters', async () => {
  const box = await scratch();
  box.api.answer = () => '{"lessons":["a"]}';
  expect(await ask(box)).toEqual({ lessons: ['a'] });
  expect(box.api.requests[0].body).toEqual({
    model: 'claude-sonnet-5-6',
    system: REQUEST.system,
    messages: [{ role: 'user', content: REQUEST.prompt }],
    max_tokens: 8192,
    output_config: { effort: 'low', format: { type: 'json_schema', schema: REQUEST.schema } },
  });
});

it("ignores the gateway, token and headers in the process's environment", async () => {
  const box = await scratch();
  const gateway = await startApi();
  vi.stubEnv('ANTHROPIC_BASE_URL', gateway.url);
  vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'session-token');
  vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'x-team: session-team\nx-api-key: session-key');
  box.api.answer = () => '{"lessons":[]}';
  await ask(box).finally(gateway.close);
  expect(gateway.requests).toEqual([]);
  expect(box.api.requests[0].headers).toMatchObject({
    'x-api-key': DUMMY_KEY,
    'anthropic-version': expect.any(String),
  });
  expect(JSON.stringify(box.api.requests[0].headers)).not.toContain('session-');
});

it('goes through the proxy that the environment names, unless NO_PROXY exempts the endpoint', async () => {
  const box = await scratch();
  const proxy = await startApi();
  onTestFinished(proxy.close);
  box.api.answer = () => '{"lessons":[]}';
  box.env.HTTP_PROXY = proxy.url;
  // The stand-in only records the request, and does not pass it on.
  await expect(ask(box)).rejects.toThrow();
  expect([proxy.paths, box.api.paths]).toEqual([[`${box.api.url}/v1/messages`], []]);
  box.env.no_proxy = 'example.com, 127.0.0.1';
  expect(await ask(box)).toEqual({ lessons: [] });
});

it('redacts a secret in the prompt, and one that an error echoes', async () => {
  const box = await scratch();
  box.api.answer = () => httpError(400, 'invalid_request_error', `bad text ${TOKEN}`);
  const error = await ask(box, { prompt: `use ${TOKEN}` }).catch((failure) => failure);
  expect(error.message).toContain('bad text');
  expect(JSON.stringify([error.message, box.api.requests])).not.toContain(TOKEN);
});

it.each([
  ['bad-key', 1, /key was not accepted/, httpError(401, 'authentication_error')],
  ['no-credit', 1, /no credit/, httpError(400, 'invalid_request_error', 'Your credit balance is too low')],
  ['no-model', 1, /chosen model/, httpError(404, 'not_found_error')],
  ['too-long', 1, /too long/, httpError(400, 'invalid_request_error', 'prompt is too long')],
  ['rate-limit', 3, /rate limit/, httpError(429, 'rate_limit_error', 'slow down', { 'retry-after': '0.01' })],
  ['rate-limit', 1, /rate limit/, httpError(429, 'rate_limit_error', 'slow down', { 'retry-after': '600' })],
  ['overloaded', 3, /overloaded/, httpError(529, 'overloaded_error')],
  ['refusal', 1, /refused/, stopped('refusal')],
  ['cut-off', 1, /cut off/, stopped('max_tokens', '{"lessons":[]}')],
  ['bad-reply', 1, /JSON/, 'You have hit a rate limit.'],
  ['bad-reply', 1, /JSON/, '{"facts":[]}'],
])('gives up with %s after %i request(s), each of them in the ledger', async (code, requests, message, reply) => {
  const box = await scratch();
  box.api.answer = () => reply;
  await expect(ask(box)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect(box.api.requests).toHaveLength(requests);
  expect(callsOn(box.machine(), localDay()).map(({ outcome }) => outcome)).toEqual(Array(requests).fill(code));
  expect(spentToday(box.machine())).toSatisfy((spent) => (reply.error ? spent === 0 : spent > 0));
});

it('gets past a moment of overload', async () => {
  const box = await scratch();
  box.api.answer = () => (box.api.requests.length === 1 ? httpError(529, 'overloaded_error') : '{"lessons":[]}');
  expect(await ask(box)).toEqual({ lessons: [] });
});

it('times out once, and counts the call as paid', async () => {
  const box = await scratch({ config: { timeoutSeconds: 1 } });
  box.api.answer = never;
  await expect(ask(box)).rejects.toMatchObject({ code: 'timeout' });
  expect(callsOn(box.machine(), localDay())).toHaveLength(1);
  expect(spentToday(box.machine())).toBeGreaterThan(0);
});

it('can be cancelled even through a fetch that ignores its signal', async () => {
  const box = await scratch();
  const cancel = new AbortController();
  const fetch = () => (cancel.abort(), never());
  await expect(ask(box, {}, { fetch, abandon: cancel.signal })).rejects.toMatchObject({ code: 'cancelled' });
});

it('names an endpoint that cannot be reached', async () => {
  const box = await scratch();
  const fetch = () => Promise.reject(new TypeError('fetch failed'));
  await expect(ask(box, {}, { fetch })).rejects.toThrow(box.api.url);
  expect(spentToday(box.machine())).toBe(0);
});
