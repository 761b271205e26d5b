import fs from 'node:fs';
import { expect, it } from 'vitest';
import { claudePluginFolder } from '../../src/agents/claude-code/plugin';
import { withRunnableCommands } from '../../src/setup/runnable';
import { scratch } from '../support/scratch';
import { useObsidian } from './harness/fixture';

const open = useObsidian();

it('sends a user who has no `casebook` on the PATH to a button, or to the copy that they have', async () => {
  const box = await scratch({ connected: false });
  await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  fs.rmSync(box.folder, { recursive: true });
  const obsidian = await open(box);
  await obsidian.command('doctor');
  await obsidian.setting('Vault').getByLabel('Failed').waitFor();
  const shown = await obsidian.setting('Vault').innerText();
  expect(shown).toContain('Connect again…');
  expect(shown).not.toContain('casebook init');
  expect(withRunnableCommands('Run `casebook init`.', box.env, claudePluginFolder(box.machine()))).toBe(
    'Run `~/.claude/skills/casebook/bin/casebook init`.',
  );
});
