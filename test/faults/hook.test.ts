import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { trapSession } from '../capture/transcript-builder';
import { afterBash, beforeBash, prompt } from '../support/events';
import { CHECKOUT, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';

const START = ['SessionStart', { source: 'startup' }];
const EVENTS = [
  START,
  prompt('Why does the build fail?'),
  beforeBash('make'),
  afterBash('make', 'Exit code 2'),
  ['Stop', {}],
  ['PreCompact', {}],
  ['SessionEnd', {}],
];

/** A whole session that hits a trap, with every hook ending well. */
async function runSession(box, how = {}) {
  const fields = trapSession({ cwd: box.project }).hookFields(box);
  for (const [event, own] of EVENTS)
    expect(await box.hook(event, { ...fields, ...own }, how)).toMatchObject({ code: 0, stderr: '' });
}

const doctor = async (box, how?) => (await box.cli(['doctor'], how)).stdout;

/** Makes every write below `folder` fail. Permissions do not bind root. */
const failingWrites = (box, folder, code) => ({
  env: box.preloading(`
    const fs = require('node:fs');
    for (const name of ['writeFileSync', 'appendFileSync']) {
      const real = fs[name];
      fs[name] = (file, ...rest) => {
        if (!String(file).startsWith(${JSON.stringify(folder)})) return real(file, ...rest);
        throw Object.assign(new Error('${code}: cannot write'), { code: '${code}' });
      };
    }`),
});

it.each([
  '',
  'not json',
  'null',
  '[]',
  '{"hook_event_name":"Stop"}',
  '{"hook_event_name":"PostToolBatch","session_id":"s","cwd":"/","tool_calls":[null]}',
])('exits 0 on the input %j, and records the failure', async (stdin) => {
  const box = await scratch();
  expect(await box.run(process.execPath, [path.join(CHECKOUT, 'dist/hook.cjs')], { stdin })).toMatchObject({
    code: 0,
    stdout: '',
  });
  expect((await box.cli(['status'])).stdout).toContain('hook failed');
});

it('says once that no vault is connected, and does nothing else', async () => {
  const box = await scratch({ connected: false });
  expect((await box.hook(...START)).output).toEqual({ systemMessage: expect.stringContaining('casebook init') });
  expect((await box.hook(...START)).stdout).toBe('');
  await runSession(box);
  expect(fs.readdirSync(path.join(box.home, '.casebook')).sort()).toEqual(['told']);
});

it('does not create an unmounted vault again, says so once a day, and catches up when it is back', async () => {
  const box = await scratch({ config: { dailyBudget: 0 } });
  fs.renameSync(box.vault, `${box.vault} away`);
  expect((await box.hook(...START)).output.systemMessage).toContain('is not there');
  expect((await box.hook(...START)).stdout).toBe('');
  await runSession(box);
  expect(await doctor(box)).toMatch(/failed +Vault .* is not there/);
  expect(fs.existsSync(box.vault)).toBe(false);

  fs.renameSync(`${box.vault} away`, box.vault);
  await box.hook(...START);
  await eventually(() => box.list('raw').length).toBe(1);
});

it.each([
  ['a read-only vault', 'vault', 'EROFS', 'read-only'],
  ['a vault on a full disk', 'vault', 'ENOSPC', 'disk is full'],
])('loses no session to %s', async (_, folder, code, cause) => {
  const box = await scratch({ config: { dailyBudget: 0 } });
  const how = failingWrites(box, box[folder], code);
  await runSession(box, how);
  expect(await doctor(box, how)).toContain(cause);
  await box.hook(...START);
  await eventually(() => box.list('raw').length).toBe(1);
});

it('still recalls from a vault that takes no prompt log, and says why', async () => {
  const box = await scratch();
  box.note('The kestrel staging database', 'It listens on port 5433.');
  const question = prompt('Which port does the kestrel staging database use?');
  expect((await box.hook(...question, failingWrites(box, box.vault, 'EROFS'))).context).toContain('5433');
  expect((await box.cli(['status'])).stdout).toContain('A prompt was not logged. EROFS');
});

it('tells the user on screen when the disk is too full to record anything', async () => {
  const box = await scratch();
  const how = failingWrites(box, box.home, 'ENOSPC');
  await runSession(box, how);
  expect((await box.hook(...START, how)).output.systemMessage).toContain('ENOSPC');
  expect(await doctor(box, how)).toMatch(/failed +State +The disk is full/);
});

it('captures before and after the clock was a year ahead, and names the jump', async () => {
  const box = await scratch({ config: { dailyBudget: 0 } });
  const env = box.preloading(`
    const ahead = ((now) => () => now() + 365 * 86_400_000)(Date.now);
    globalThis.Date = class extends Date {
      static now = ahead;
      constructor(...given) { super(...(given.length > 0 ? given : [ahead()])); }
    };`);
  await runSession(box, { env });
  await eventually(() => box.list('raw').length).toBe(1);
  expect(await doctor(box)).toMatch(/warning +Capture .*in the future/);

  await runSession(box);
  await eventually(() => box.list('raw').length).toBe(2);
  expect(await doctor(box)).toMatch(/ok +Capture/);
});

it('captures nothing under a damaged config, and names it', async () => {
  const box = await scratch();
  box.write('home/.casebook/config.json', '{"vault": ');
  expect((await box.hook(...START)).output.systemMessage).toContain('config.json is not a JSON object');
  await runSession(box);
  expect(box.list('raw')).toEqual([]);
  expect((await box.cli(['doctor'])).stderr).toContain('config.json');
});

it.each(['\0garbage', 'null', '[]'])(
  'goes on capturing and recalling when all its other state is %j',
  async (damage) => {
    const box = await scratch({ config: { dailyBudget: 0 } });
    box.note('The kestrel staging database', 'It listens on port 5433.');
    await runSession(box);
    await box.cli(['distill']);
    for (const file of filesUnder(path.join(box.home, '.casebook')))
      if (!file.endsWith('config.json')) fs.writeFileSync(file, damage);

    await runSession(box);
    await eventually(() => box.list('raw').length).toBe(2);
    await eventually(
      async () => (await box.hook(...prompt('Which port does the kestrel staging database use?'))).context,
    ).toContain('5433');
    expect(await box.cli(['status'])).toMatchObject({ code: 0 });
  },
);

it.skipIf(process.platform === 'win32')(
  'keeps capturing after an upgrade has removed the Node that it was set up with',
  async () => {
    const box = await scratch({ connected: false });
    const oldNode = path.join(box.root, 'old node');
    execFileSync('cp', [process.execPath, oldNode]);
    onTestFinished(() => fs.rmSync(oldNode, { force: true }));
    const init = ['init', '--vault', box.vault, '--backend', 'api', '--yes'];
    await box.run(oldNode, [path.join(CHECKOUT, 'dist/casebook.cjs'), ...init]);
    await box.cli(['config', 'set', 'dailyBudget', '0']);
    fs.rmSync(oldNode);

    await box.claude(['-p', 'We chose SQLite because it needs no server.']);
    await eventually(() => box.list('raw').length).toBe(1);
    expect(await doctor(box)).toMatch(/warning +Node .*old node no longer runs/);

    // With only the Obsidian plugin installed, this is the user's command line.
    const installed = path.join(box.claudeDir, 'skills/casebook');
    await box.run(process.execPath, [path.join(installed, 'casebook.cjs'), ...init]);
    expect(fs.readFileSync(path.join(installed, 'hooks/hooks.json'), 'utf8')).not.toContain('old node');
  },
);
