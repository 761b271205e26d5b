import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { configure } from '../../../src/machine/machine';
import { listProblems } from '../../../src/machine/problems';
import { spentToday } from '../../../src/models/ledger';
import { addSlice, answerTraps, numbers, queueBox, trap } from '../../distill/queue-support';
import { fakeClient, signIn } from '../../models/support';
import { CHECKOUT, filesUnder } from '../../support/sandbox';
import { httpError } from '../../support/scripted-api';
import { inWine } from '../../support/wine';

const snapshot = (folder) => filesUnder(folder).map((file) => [file, fs.readFileSync(file, 'utf8')]);

it.each(inWine ? ['api'] : ['api', 'cli'])(
  'triages, extracts and names the lesson through the %s backend',
  async (backend) => {
    const box = await queueBox({ backend, triage: true, payer: backend === 'cli' ? 'subscription' : 'key' });
    signIn(box);
    addSlice(box, 1);
    const { code, stdout } = await box.cli(['distill']);
    expect(stdout).toContain(trap(1).title);
    expect([code, box.api.requests.length, box.list('notes').length]).toEqual([0, 2, 1]);
  },
);

it('exits 1 when a call failed, names the cause, and retries when it is run again', async () => {
  const box = await queueBox();
  addSlice(box, 1);
  box.api.answer = () => httpError(401, 'authentication_error');
  expect(await box.cli(['distill'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/queued.*not accepted/) });
  box.api.answer = answerTraps;
  expect((await box.cli(['distill'])).code).toBe(0);
  expect(box.list('notes')).toHaveLength(1);
});

it("takes --budget in place of today's cap, and reaching a cap is no failure", async () => {
  const box = await queueBox({ dailyBudget: 0 });
  addSlice(box, 1);
  expect(await box.cli(['distill'])).toMatchObject({ code: 0, stderr: expect.stringContaining('--budget') });
  expect(box.sent()).toEqual([]);
  await box.cli(['distill', '--budget', '0.5']);
  expect(box.sent()).toEqual([1]);
});

it.each(['-1', 'lots', '1,50', ''])('refuses the budget "%s"', async (budget) => {
  const box = await queueBox();
  const run = await box.cli(['distill', '--budget', budget]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('US dollars') });
});

it('only lists and estimates in a dry run', async () => {
  const box = await queueBox();
  const slice = addSlice(box, 1);
  const before = snapshot(box.vault);
  expect((await box.cli(['distill', '--dry-run'])).stdout).toContain(`${slice}: about $0.0`);
  expect([box.sent(), snapshot(box.vault)]).toEqual([[], before]);
});

it('does nothing under CASEBOOK_DISABLE', async () => {
  const box = await queueBox();
  addSlice(box, 1);
  const run = await box.cli(['distill'], { env: { CASEBOOK_DISABLE: '1' } });
  expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining('CASEBOOK_DISABLE') });
  expect(box.sent()).toEqual([]);
});

it.skipIf(inWine)('pushes the new lesson afterwards, and does not fail when the remote cannot be reached', async () => {
  const box = await queueBox();
  const remote = path.join(box.root, 'remote.git');
  configure(box.machine(), { remote });
  addSlice(box, 1);
  expect(await box.cli(['distill'])).toMatchObject({ code: 0, stderr: expect.stringContaining('Sync failed') });
  await box.run('git', ['init', '--bare', remote]);
  await box.cli(['distill', '--background']);
  expect((await box.run('git', ['-C', remote, 'log', '--all', '--name-only'])).stdout).toContain(trap(1).title);
});

describe('in the background', () => {
  it('holds the daily cap, one call at a time, with 1,000 slices and eight runners', async () => {
    const box = await queueBox({ dailyBudget: 0.1 });
    numbers(1000).forEach((number) => addSlice(box, number));
    const calls = { now: 0, most: 0 };
    box.api.answer = async () => {
      calls.most = Math.max(calls.most, ++calls.now);
      await new Promise((resolve) => setTimeout(resolve, 10));
      calls.now--;
      return '{"lessons":[]}';
    };
    const runs = await Promise.all(numbers(8).map(() => box.cli(['distill', '--background'])));
    expect(runs.map(({ code, stdout, stderr }) => `${code}${stdout}${stderr}`)).toEqual(Array(8).fill('0'));
    expect(calls.most).toBe(1);
    expect(box.sent()).toEqual(numbers(box.sent().length));
    expect(spentToday(box.machine())).toBeCloseTo(box.sent().length * 0.003, 6);
    expect(spentToday(box.machine())).toSatisfy((spent) => spent > 0.08 && spent <= 0.1);
  });

  it('records a vault that has gone, and does not create it again', async () => {
    const box = await queueBox();
    fs.rmSync(box.vault, { recursive: true });
    await box.cli(['distill', '--background']);
    expect(fs.existsSync(box.vault)).toBe(false);
    expect(listProblems(box.machine())).toMatchObject([{ message: expect.stringContaining('is not there') }]);
  });

  it.skipIf(process.platform === 'win32')('makes no further call when its child fires every hook', async () => {
    const box = await queueBox({ backend: 'cli', payer: 'subscription' });
    const calls = box.write('calls', '');
    const client = `
      const fs = require('node:fs');
      fs.appendFileSync(${JSON.stringify(calls)}, 'x');
      delete process.env.CASEBOOK_DISABLE;
      const [session_id, cwd, prompt] = [crypto.randomUUID(), process.cwd(), fs.readFileSync(0, 'utf8')];
      const transcript_path = ${JSON.stringify(box.claudeDir)} + '/' + session_id + '.jsonl';
      const line = (type, content) => JSON.stringify({ type, uuid: crypto.randomUUID(), sessionId: session_id, cwd,
        timestamp: new Date().toISOString(), message: { role: type, content } }) + '\\n';
      fs.writeFileSync(transcript_path, line('user', prompt) + line('assistant', 'The cause was an error. Fixed.'));
      for (const hook_event_name of ['SessionStart', 'UserPromptSubmit', 'Stop', 'PreCompact', 'SessionEnd']) {
        const input = JSON.stringify({ hook_event_name, session_id, transcript_path, cwd, prompt: 'save' });
        require('node:child_process').execFileSync('node', [${JSON.stringify(path.join(CHECKOUT, 'dist/hook.cjs'))}], { input });
      }
      console.log(JSON.stringify({ structured_output: { lessons: [] } }));`;
    configure(box.machine(), { claudePath: fakeClient(box, client), quietMinutes: 0 });
    const slice = addSlice(box, 1);
    await box.cli(['distill', '--background']);
    expect((await box.cli(['distill', '--force'])).code).toBe(0);
    expect([fs.readFileSync(calls, 'utf8'), box.list('raw')]).toEqual(['x', [slice]]);
  });
});
