import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { diagnose } from '../../src/setup/doctor';
import { scratch } from '../support/scratch';

// Only the sandbox's own folder is searched, so that a client installed on this machine is never found.
vi.mock('which', async (original) => {
  const { default: which } = await original();
  const sync = (file, options) => (/casebook-\w+\/bin\/\w+$/.test(file) ? which.sync(file, options) : null);
  return { default: { sync } };
});

/** What doctor says about a client that is only this script. */
async function diagnosisOf(script, env = {}) {
  const box = await scratch({ config: { backend: 'cli', claudePath: '' } });
  const client = path.join(box.root, 'bin/claude');
  fs.rmSync(client);
  if (script) fs.writeFileSync(client, script, { mode: 0o755 });
  const checks = await diagnose({ ...box.machine(), env: { ...box.env, ...env } });
  const { level, detail } = checks.find(({ name }) => name === 'Claude Code');
  expect(level).toBe('failed');
  return detail;
}

describe.skipIf(process.platform === 'win32')('doctor names why `claude` cannot start', () => {
  it('when it is not installed', async () => expect(await diagnosisOf()).toContain('was not found'));

  it('when Flatpak hides it', async () => {
    expect(await diagnosisOf(undefined, { FLATPAK_ID: 'md.obsidian.Obsidian' })).toContain('Flatpak hides');
  });

  it('when it is there and does not run', async () => {
    expect(await diagnosisOf('#!/usr/bin/env no-such-runtime\n')).toMatch(/bin\/claude does not run.*no-such-runtime/);
  });
});
