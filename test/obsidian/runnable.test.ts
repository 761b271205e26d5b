import fs from 'node:fs';
import { expect, it } from 'vitest';
import { scratch } from '../support/scratch';
import { useObsidian } from './harness/fixture';

const open = useObsidian();

it('sends a user who has no `casebook` on the PATH to the copy that they have', async () => {
  const box = await scratch({ connected: false });
  await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  fs.rmSync(box.folder, { recursive: true });
  const obsidian = await open(box);
  await obsidian.command('doctor');
  await obsidian.setting('Vault').getByLabel('Failed').waitFor();
  expect(await obsidian.setting('Vault').innerText()).toContain('~/.claude/skills/casebook/bin/casebook init');
});
