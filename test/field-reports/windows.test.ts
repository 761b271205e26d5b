// What can be shown of Windows on any system: the options that Node is given, and the way that a shim is started.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { readJsonLines } from '../../src/machine/files';
import { configure } from '../../src/machine/machine';
import { trapSession } from '../capture/transcript-builder';
import { startServer } from '../support/mcp-client';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';

const asWindows = (box) => ({
  ...box.preloading(`Object.defineProperty(process, 'platform', { value: 'win32' });`),
  USERPROFILE: box.home,
});

it('asks for no console window for any program that it starts', async () => {
  const box = await scratch({ config: { backend: 'cli', triage: false } });
  const log = path.join(box.root, 'started.jsonl');
  const env = box.preloading(
    `const { prototype } = require('node:child_process').ChildProcess;
    const { spawn } = prototype;
    prototype.spawn = function (options) {
      const { file, windowsHide } = options;
      require('node:fs').appendFileSync(${JSON.stringify(log)}, JSON.stringify({ file, windowsHide }) + '\\n');
      return spawn.call(this, options);
    };`,
  );
  const remote = path.join(box.root, 'remote.git');
  await box.run('git', ['init', '--bare', remote]);

  await box.cli(['init', '--yes', '--remote', remote], { env });
  await box.cli(['import', trapSession({ cwd: box.project }).write(box)], { env });
  for (const command of ['distill', 'doctor']) await box.cli([command], { env });
  await box.hook('SessionStart', { source: 'startup' }, { env });
  const server = await startServer(box, { env });
  await server.call('save');
  await server.close();

  // The shell starts the installed hook and watches children, on other systems only.
  const started = readJsonLines(log).filter(({ file }) => file !== '/bin/sh');
  expect(new Set(started.map(({ file }) => path.parse(file).name))).toEqual(new Set(['node', 'git', 'claude']));
  expect(started.filter(({ windowsHide }) => !windowsHide)).toEqual([]);
});

it.skipIf(process.platform === 'win32')('starts a `.cmd` shim through the command interpreter', async () => {
  const box = await scratch();
  const claudePath = box.write('사용자 이름/npm/claude.cmd', '@echo off\r\n');
  const comspec = box.write('cmd.exe', `#!/bin/sh\necho "$@" >> "$0.log"\necho '2.1.358 (Claude Code)'\n`);
  fs.chmodSync(comspec, 0o755);
  configure(box.machine(), { backend: 'cli', claudePath });

  const { stdout } = await box.cli(['doctor', '--json'], { env: { ...asWindows(box), comspec } });
  expect(JSON.parse(stdout)).toContainEqual(
    expect.objectContaining({ name: 'Claude Code', level: 'ok', detail: `${claudePath}, version 2.1.358` }),
  );
  expect(fs.readFileSync(`${comspec}.log`, 'utf8')).toContain(`"${claudePath}" "--version"`);
});

it.skipIf(process.platform === 'win32')('installs hooks that need no shell on Windows', async () => {
  const box = await scratch({ connected: false });
  await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes'], { env: asWindows(box) });
  await box.cli(['config', 'set', 'dailyBudget', '0']);
  expect(fs.readFileSync(path.join(box.claudeDir, 'skills/casebook/hooks/hooks.json'), 'utf8')).not.toContain(
    '/bin/sh',
  );

  await box.claude(['-p', 'We chose SQLite because it needs no server.']);
  await eventually(() => box.list('raw')).toHaveLength(1);
});
