// The real Claude Code client, against a scripted API.
import path from 'node:path';
import { expect, it } from 'vitest';
import { formatSlice } from '../../src/capture/slice/format';
import { callsOn } from '../../src/models/ledger';
import { localDay } from '../../src/text/dates';
import { answerTraps, trap, trapTurns } from '../distill/queue-support';
import { signIn } from '../models/support';
import { scratch } from '../support/scratch';
import { requestText, usageOf } from '../support/scripted-api';
import { hasTmux, openTerminal } from '../support/terminal';

it('distils a 60,000-character source on a subscription, and books its tokens at list prices', async () => {
  const box = await scratch({ connected: false });
  signIn(box);
  delete box.env.ANTHROPIC_API_KEY;
  await box.cli(['init', '--vault', box.vault, '--yes']);
  const rules = Array.from({ length: 750 }, (_, at) => ({
    speaker: at % 2 ? 'assistant' : 'user',
    text: `Never rename table ${at * 7}, because report ${at * 13} reads it by that name every single night.`,
  }));
  expect(rules.map(({ text }) => text).join('').length).toBeGreaterThan(60_000);
  const about = { source: 'claude-code', arrival: 'live', project: 'example.com/shop', sessionId: 's1' };
  const slice = formatSlice({ ...about, date: new Date().toISOString(), turns: [...rules, ...trapTurns(1)] });
  box.write(path.join(box.folder, 'raw/long.md'), slice);
  const billed = [];
  box.api.answer = answerTraps;
  box.api.usage = (body, content) => billed[billed.push(usageOf(body, content)) - 1];

  expect(await box.cli(['distill'])).toMatchObject({ code: 0 });
  expect(box.list('notes').join()).toContain(trap(1).title);
  expect(Math.max(...box.api.requests.map(({ body }) => requestText(body).length))).toBeGreaterThan(60_000);
  expect(new Set(box.api.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set(['Bearer dummy-login']),
  );
  const perMillion = { 'claude-haiku-5-5': 0.1, 'claude-sonnet-5-6': 2 };
  expect(callsOn(box.machine(), localDay())).toMatchObject(
    billed.map(({ input_tokens, output_tokens }, at) => ({
      outcome: 'ok',
      inputTokens: input_tokens,
      cost: expect.closeTo(((input_tokens + 5 * output_tokens) * perMillion[box.api.requests[at].body.model]) / 1e6, 8),
    })),
  );
});

it('says once why a session has no server, and only to someone who is watching', async () => {
  const box = await scratch();
  const [session, watched] = [{ session_id: 'one' }, { env: { CLAUDE_CODE_ENTRYPOINT: 'cli' } }];
  await box.hook('SessionStart', { ...session, source: 'startup' });
  expect((await box.hook('Stop', session)).stdout).toBe('');
  expect((await box.hook('Stop', session, watched)).output.systemMessage).toContain('--mcp-config');
  expect((await box.hook('Stop', session, watched)).stdout).toBe('');
});

it.skipIf(!hasTmux)('recalls under --strict-mcp-config, given the file that it names', async () => {
  const box = await scratch({ connected: false });
  await box.cli(['init', '--vault', box.vault, '--yes']);
  box.note('Rotate the osprey sandbox certificate monthly', 'It expires without warning.');
  const file = path.join(box.claudeDir, 'skills/casebook/strict-mcp.json');
  const terminal = openTerminal(box, ['--strict-mcp-config', '--mcp-config', file]);
  await terminal.shows('❯');
  await terminal.submit('How do I rotate the osprey sandbox certificate?');
  await terminal.shows('Casebook recalled: Rotate the osprey');
});
