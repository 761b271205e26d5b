import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { configure } from '../../src/machine/machine';
import { checkPlugin } from '../../src/agents/claude-code/checks';
import { candidatesFor, findTools } from '../../src/setup/tools';
import { transcript } from '../capture/transcript-builder';
import { fakeClient } from '../models/support';
import { scratch } from '../support/scratch';
import { inWine } from '../support/wine';

const WITHOUT_CLIENT = inWine ? ['claude-missing', 'plugin-not-checked', 'digests-not-checked'] : [];

async function installed() {
  const box = await scratch({ connected: false });
  await box.cli(['init', '--vault', box.vault, '--yes']);
  const unwell = async () =>
    JSON.parse((await box.cli(['doctor', '--json'])).stdout).filter(
      ({ level, code }) => level !== 'ok' && !WITHOUT_CLIENT.includes(code),
    );
  return { ...box, unwell };
}

it('finds a fresh install healthy, with no model call', async () => {
  const box = await installed();
  expect(await box.unwell()).toEqual([]);
  expect(box.api.requests).toEqual([]);
});

it.skipIf(inWine)('notices that Claude Code does not really load a digest', async () => {
  const box = await installed();
  const file = path.join(box.claudeDir, 'CLAUDE.md');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('\\ ', ' '));
  expect(await box.unwell()).toMatchObject([{ name: 'Digests', level: 'failed' }]);
  expect((await box.cli(['doctor'])).code).toBe(1);
});

it('notices a server that cannot start, and a session that ran without one', async () => {
  const box = await installed();
  box.write('home/.casebook/latest-session.json', { id: 'gone', at: '2020-01-01T00:00:00Z' });
  expect(await box.unwell()).toMatchObject([{ name: 'MCP server', detail: expect.stringContaining('ran without it') }]);
  fs.rmSync(path.join(box.claudeDir, 'skills/casebook/hook-server.cjs'));
  expect(await box.unwell()).toMatchObject([{ name: 'MCP server', detail: expect.stringContaining('does not start') }]);
});

it('fails when Claude Code has the plugin disabled', async () => {
  const box = await installed();
  box.write(path.join(box.claudeDir, 'settings.json'), { enabledPlugins: { 'casebook@skills-dir': false } });
  expect(await box.unwell()).toMatchObject([{ name: 'Plugin', level: 'failed', code: 'plugin-disabled' }]);
  expect(await checkPlugin(box.machine(), undefined)).toMatchObject({ code: 'plugin-disabled' });
});

it.skipIf(process.platform === 'win32')(
  'fails when an allow-list keeps Claude Code from loading the plugin',
  async () => {
    const box = await installed();
    const policy = JSON.stringify(['--managed-settings', '{"strictKnownMarketplaces":[]}']);
    const script = `require('node:child_process').spawnSync('claude', [...${policy}, ...process.argv.slice(2)], { stdio: 'inherit' })`;
    configure(box.machine(), { claudePath: fakeClient(box, script) });
    expect(await box.unwell()).toMatchObject([{ level: 'failed', code: 'plugin-blocked' }]);
  },
);

it.skipIf(process.platform === 'win32')('turns down a client that is too old, in init and in doctor', async () => {
  const box = await scratch({ connected: false });
  const old = fakeClient(box, "console.log('2.1.156 (Claude Code)')");
  box.env.PATH = `${path.dirname(old)}:${box.env.PATH}`;
  const init = (backend) => box.cli(['init', '--vault', box.vault, '--yes', '--backend', backend]);
  expect(await init('cli')).toMatchObject({ code: 1, stderr: expect.stringMatching(/2.1.156.*2.1.169 or newer/) });
  expect(await init('api')).toMatchObject({ code: 0, stderr: expect.stringContaining('too old') });
  const checks = JSON.parse((await box.cli(['doctor', '--json'])).stdout);
  expect(checks).toContainEqual(expect.objectContaining({ level: 'failed', code: 'claude-too-old' }));
  expect(checks.filter(({ code }) => !/^[a-z-]+$/.test(code))).toEqual([]);
});

it('never takes a client from the current folder', async () => {
  const box = await scratch({ connected: false });
  for (const name of ['claude', 'claude.bat']) fs.chmodSync(box.write(path.join(box.project, name), ''), 0o755);
  const before = process.cwd();
  process.chdir(box.project);
  onTestFinished(() => process.chdir(before));
  const found = candidatesFor(
    { ...box.machine(), env: { PATH: ['.', '', box.env.PATH].join(path.delimiter) } },
    'claude',
  );
  expect(found.filter((file) => path.resolve(file).startsWith(box.project))).toEqual([]);
});

it('notices a hook that cannot start', async () => {
  const box = await installed();
  fs.rmSync(path.join(box.claudeDir, 'skills/casebook/hook.cjs'));
  expect(await box.unwell()).toMatchObject([{ name: 'Hooks', detail: expect.stringContaining('Cannot find module') }]);
});

it('warns when transcripts grow and the hook never runs', async () => {
  const box = await installed();
  const yesterday = new Date(Date.now() - 86_400_000);
  fs.utimesSync(path.join(box.claudeDir, 'skills/casebook'), yesterday, yesterday);
  transcript().user('Hello').write(box);
  box.write(path.join(box.claudeDir, 'settings.json'), { disableAllHooks: true });
  expect((await box.cli(['status'])).stdout).toContain('1 transcript grew after the hook last ran');
  expect((await box.unwell()).map(({ name }) => name)).toEqual(['Hooks', 'Capture']);
});

it('notices a dead hook also when only an old session was resumed', async () => {
  const box = await installed();
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
  fs.utimesSync(path.join(box.claudeDir, 'skills/casebook'), daysAgo(1), daysAgo(1));
  fs.utimesSync(path.dirname(transcript().user('Hello').write(box)), daysAgo(2), daysAgo(2));
  expect((await box.unwell()).map(({ name }) => name)).toEqual(['Capture']);
});

it('tells the user once a day that the plugin and the hook differ', async () => {
  const box = await installed();
  box.write(path.join(box.vault, '.obsidian/plugins/casebook/manifest.json'), { version: '99.0.0' });
  expect((await box.hook('SessionStart')).output.systemMessage).toContain('version 99.0.0');
  expect((await box.hook('SessionStart')).stdout).toBe('');
});

it.skipIf(process.platform === 'win32')(
  "finds tools under nvm that a GUI app's PATH lacks, and passes over an old Node",
  async () => {
    const box = await scratch({ connected: false });
    const program = (file, text) => {
      const written = box.write(file, text);
      fs.chmodSync(written, 0o755);
      return written;
    };
    program('old/node', '#!/bin/sh\necho v16.0.0');
    const node = program('home/.nvm/versions/node/v22.1.0/bin/node', '#!/bin/sh\necho v22.1.0');
    const claude = program('home/.nvm/versions/node/v22.1.0/bin/claude', '#!/usr/bin/env node\n');
    const machine = { ...box.machine(), env: { PATH: path.join(box.root, 'old') } };
    expect(await findTools(machine)).toMatchObject({ node: { path: node }, claude: { path: claude }, problems: [] });
  },
);
