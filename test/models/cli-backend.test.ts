import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { configure } from '../../src/machine/machine';
import { spentToday } from '../../src/models/ledger';
import { priceOf, costOf } from '../../src/models/prices';
import { contentHash } from '../../src/text/hash';
import { DUMMY_KEY, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { FIXED_USAGE, httpError, requestText, stopped, structured } from '../support/scripted-api';
import { eventually } from '../support/wait';
import { ask, fakeClient, hangingClient, isAlive, signIn } from './support';

async function subscribed(config = {}) {
  const box = await scratch({ config: { backend: 'cli', payer: 'subscription', keyFingerprint: '', ...config } });
  signIn(box);
  box.api.answer = (body) => structured(body, { lessons: ['a'] });
  return box;
}

describe('the real client', () => {
  it('pays by the login, whatever key is in the environment, and writes nothing to the prompt cache', async () => {
    const box = await subscribed();
    expect(await ask(box)).toEqual({ lessons: ['a'] });
    expect(box.api.requests.map(({ headers }) => [headers.authorization, headers['x-api-key']])).toEqual([
      ['Bearer dummy-login', undefined],
    ]);
    expect(JSON.stringify(box.api.requests[0].body)).not.toContain('cache_control');
  });

  it('keeps a reply that cost more than was expected, and prices its cached tokens', async () => {
    const box = await subscribed();
    box.api.usage = () => ({
      input_tokens: 1000,
      output_tokens: 100,
      cache_read_input_tokens: 10_000,
      cache_creation_input_tokens: 60_000,
      cache_creation: { ephemeral_5m_input_tokens: 20_000, ephemeral_1h_input_tokens: 40_000 },
    });
    expect(await ask(box)).toEqual({ lessons: ['a'] });
    expect(spentToday(box.machine())).toBeCloseTo((1000 + 1000 + 25_000 + 80_000) * 2e-6 + 100 * 1e-5, 8);
  });

  it('pays by a login that exists only as the pinned token', async () => {
    const box = await scratch({
      config: { backend: 'cli', payer: 'subscription', keyFingerprint: contentHash('made-up') },
    });
    box.env.CLAUDE_CODE_OAUTH_TOKEN = 'made-up';
    box.api.answer = (body) => structured(body, { lessons: [] });
    await ask(box);
    expect(box.api.requests[0].headers.authorization).toBe('Bearer made-up');
  });

  it('pays by the pinned key when there is no login', async () => {
    const box = await scratch({ config: { backend: 'cli' } });
    box.api.answer = (body) => structured(body, { lessons: [] });
    await ask(box);
    expect(box.api.requests[0].headers['x-api-key']).toBe(DUMMY_KEY);
  });

  it('runs with no tools, hooks, instructions or saved session, and reads no file that the text names', async () => {
    const box = await subscribed();
    const fired = path.join(box.root, 'fired');
    const hook = { type: 'command', command: process.execPath, args: ['-e', 'fs.mkdirSync(process.argv[1])', fired] };
    box.write('home/.claude/settings.json', { hooks: { UserPromptSubmit: [{ hooks: [hook] }] } });
    box.write('home/.claude/CLAUDE.md', 'CANARY instructions');
    box.write('home/private.txt', 'CANARY file');
    await ask(box, { prompt: '/clear @~/private.txt' });

    const [{ body }] = box.api.requests;
    expect(body.tools.map(({ name }) => name)).toEqual(['StructuredOutput']);
    expect(requestText(body)).toContain('/clear');
    expect(JSON.stringify(body)).not.toContain('CANARY');
    expect(fs.existsSync(fired)).toBe(false);
    expect(filesUnder(box.claudeDir).filter((file) => file.endsWith('.jsonl'))).toEqual([]);
  });

  it.each(['claude-haiku-5-5', 'claude-sonnet-5-6', 'claude-opus-5-6', 'claude-fable-5-2', 'claude-haiku-4-5'])(
    'is booked at the list price of %s',
    async (extractModel) => {
      const box = await subscribed({ extractModel });
      box.api.usage = FIXED_USAGE;
      await ask(box);
      expect(spentToday(box.machine())).toBeCloseTo(costOf(priceOf(box.machine().config, 'extract'), 1000, 100), 8);
    },
  );

  const LIMIT = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': '4000000000',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  };
  it.each([
    ['usage-limit', httpError(429, 'rate_limit_error', 'limit', LIMIT)],
    ['rate-limit', httpError(429, 'rate_limit_error')],
    ['not-signed-in', httpError(401, 'authentication_error')],
    ['refusal', stopped('refusal')],
    ['cut-off', stopped('max_tokens', '{"less')],
    ['bad-reply', 'Here are my thoughts.'],
  ])('is understood when it fails with %s', async (code, reply) => {
    const box = await subscribed();
    box.api.answer = () => reply;
    await expect(ask(box)).rejects.toMatchObject({ code });
  });

  it('says how to sign in when there is no login', async () => {
    const box = await scratch({ config: { backend: 'cli', payer: 'subscription', keyFingerprint: '' } });
    await expect(ask(box)).rejects.toThrow(/not signed in.*Run `claude` once/);
    expect(box.api.requests).toEqual([]);
  });
});

it('names the cause when the client has gone', async () => {
  const box = await subscribed();
  configure(box.machine(), { claudePath: path.join(box.root, 'uninstalled', 'claude') });
  await expect(ask(box)).rejects.toMatchObject({ code: 'no-client', message: expect.stringContaining('ENOENT') });
  expect(spentToday(box.machine())).toBe(0);
});

describe.skipIf(process.platform === 'win32')('a stand-in client', () => {
  it('finds Node although the PATH of a GUI app lacks it, and runs in a neutral folder with capture off', async () => {
    const box = await subscribed();
    const report = 'console.log(JSON.stringify({ structured_output: { lessons: [process.cwd(), process.env] } }))';
    configure(box.machine(), { claudePath: fakeClient(box, report) });
    box.env.PATH = box.project;
    const [cwd, env] = (await ask(box)).lessons;
    expect(cwd).toBe(path.join(box.home, '.casebook', 'extractor'));
    expect(env.CASEBOOK_DISABLE).toBe('1');
    expect(env).not.toHaveProperty('ANTHROPIC_API_KEY');
  });

  it('is not waited for beyond its exit when a daemon of its own holds its output open', async () => {
    const box = await subscribed();
    const script = `const daemon = require('node:child_process').spawn('sleep', ['100'], { stdio: 'inherit', detached: true });
      daemon.unref();
      console.log(JSON.stringify({ structured_output: { lessons: [daemon.pid] } }));`;
    configure(box.machine(), { claudePath: fakeClient(box, script) });
    const [daemon] = (await ask(box)).lessons;
    expect(isAlive(daemon)).toBe(true);
    process.kill(daemon);
  });

  it('is killed with its children when it hangs', async () => {
    const box = await subscribed({ timeoutSeconds: 3 });
    const { claudePath, pids } = hangingClient(box);
    configure(box.machine(), { claudePath });
    await expect(ask(box)).rejects.toMatchObject({ code: 'timeout' });
    expect(pids()).toHaveLength(2);
    await eventually(() => pids().filter(isAlive)).toEqual([]);
  });
});
