import fs from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readPrintResult } from '../../src/models/cli-result';

const recorded = (name) =>
  JSON.stringify(JSON.parse(fs.readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8')));
const read = (stdout, { code = 1, stderr = '' } = {}) =>
  readPrintResult({ code, stdout, stderr }, 'key', (reply) => Array.isArray(reply?.facts));

it('reads the reply and the tokens of a recorded success, also after a line from a wrapper', () => {
  expect(read(`Now using node v20\r\n${recorded('schema')}`, { code: 0 })).toMatchObject({
    reply: { facts: ['a'] },
    usage: { inputTokens: 1000, outputTokens: 100, model: 'claude-haiku-5-5' },
  });
});

it.each([
  ['met its budget', { type: 'result', is_error: true, subtype: 'error_max_budget_usd' }],
  ['failed on its closing request', { type: 'result', is_error: true, api_error_status: 429 }],
  ['was stopped', { type: 'system' }],
])('keeps a reply that was paid for although the client then %s', (_, last) => {
  const reply = { type: 'assistant', message: { content: [{ type: 'tool_use', input: { facts: ['a'] } }] } };
  expect(read([reply, last].map((event) => JSON.stringify(event)).join('\n')).reply).toEqual({ facts: ['a'] });
});

it.each([
  ['401', 'bad-key'],
  ['404', 'no-model'],
  ['429', 'rate-limit'],
  ['529', 'overloaded'],
])('takes a recorded %s, which calls itself a success, as %s', (name, code) => {
  expect(read(recorded(name)).failure.code).toBe(code);
});

it('knows a usage limit by its words when the client gives no code', () => {
  const result = JSON.stringify({ is_error: true, result: 'Claude AI usage limit reached|1800000000' });
  expect(read(result).failure.code).toBe('usage-limit');
});

it("passes on an old client's complaint about an option", () => {
  const { failure } = read('', { stderr: "error: unknown option '--safe-mode'" });
  expect(failure.message).toMatch(/update it.*unknown option '--safe-mode'/);
});

it('gives a reply or a failure for any output', () => {
  const fields = ['is_error', 'subtype', 'result', 'errors', 'api_error', 'api_error_status', 'modelUsage'];
  const result = fc.dictionary(fc.constantFrom(...fields), fc.jsonValue()).map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), result), (stdout) => {
      expect(read(stdout).failure.message).toMatch(/^[A-Z]/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
