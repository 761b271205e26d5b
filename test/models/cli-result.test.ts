import fs from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readPrintResult } from '../../src/models/cli-result';

const recorded = (name) => fs.readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8');
const read = (stdout, { code = 1, stderr = '', byKey = true } = {}) => readPrintResult({ code, stdout, stderr }, byKey);

it('reads the reply and the cost of a recorded success, also after a line from a wrapper', () => {
  expect(read(`Now using node v20\r\n${recorded('schema')}`, { code: 0 })).toEqual({
    reply: { facts: ['a'] },
    usage: { inputTokens: 1000, outputTokens: 100, cost: expect.closeTo(0.00015, 8) },
  });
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
  const fields = ['is_error', 'subtype', 'result', 'errors', 'api_error', 'api_error_status', 'usage'];
  const result = fc.dictionary(fc.constantFrom(...fields), fc.jsonValue()).map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), result), (stdout) => {
      expect(read(stdout).failure.message).toMatch(/^[A-Z]/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
