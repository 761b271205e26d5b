import fs from 'node:fs';
import { expect, it } from 'vitest';
import { isPaused } from '../../src/capture/privacy/consent';
import { scratch } from '../support/scratch';

async function connectedAgainAfter(...values) {
  const box = await scratch({ connected: false });
  const init = () => box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  await init();
  for (const value of values) await box.cli(['config', 'set', 'exclude', value]);
  fs.rmSync(box.machine().home, { recursive: true });
  return { box, ...(await init()) };
}

it('starts paused when the settings that excluded a project are lost, and the vault never named it', async () => {
  const { box, stderr } = await connectedAgainAfter('github.com/zebulon');
  expect(stderr).toContain('Capture is paused');
  expect(isPaused(box.machine())).toBe(true);
  expect(box.list('records').map(box.read).join()).not.toContain('zebulon');
});

it('captures at once when the lost settings no longer excluded anything', async () => {
  const { box, code } = await connectedAgainAfter('github.com/zebulon', '');
  expect([code, isPaused(box.machine())]).toEqual([0, false]);
});
