import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/machine/config';
import { appendRecord } from '../../src/vault/records';
import { chosenDevice } from '../../src/distill/queue/devices';
import { filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { eventually } from '../support/wait';
import { useObsidian } from './harness/fixture';

const open = useObsidian();

async function inSettings(box) {
  const obsidian = await open(box);
  await obsidian.openSettings();
  await obsidian.sees('uses this vault');
  return obsidian;
}

it('shares each value with the hook and the command line, and stores none in the vault', async () => {
  const box = await scratch();
  await box.cli(['config', 'set', 'dailyBudget', '3']);
  const { setting, page } = await inSettings(box);
  expect(await setting('Daily cap').locator('input').inputValue()).toBe('3');
  expect(await setting('Expire old slices').locator('input').inputValue()).toBe('0');

  await setting('Daily cap').locator('input').fill('2.5');
  await setting('Triage').getByRole('switch').click();
  await setting('Language of lessons').locator('select').selectOption('ko');
  await setting('Expire old slices').locator('input').fill('90');
  await setting('Excluded projects').locator('textarea').pressSequentially('~/a\n~/b', { delay: 50 });
  await setting('Save phrases').locator('textarea').fill('ok, save it\n저장해');
  await eventually(() => box.machine().config.savePhrases).toEqual(['ok, save it', '저장해']);
  const changed = { dailyBudget: 2.5, triage: false, language: 'ko', expireSlicesDays: 90, exclude: ['~/a', '~/b'] };
  await eventually(() => box.machine().config).toMatchObject(changed);
  expect(filesUnder(path.join(box.vault, '.obsidian'))).toEqual([]);

  await setting('Keep slices out of search').getByRole('switch').click();
  expect(fs.readFileSync(path.join(box.vault, '.obsidian/app.json'), 'utf8')).toContain('Casebook/raw/');
  expect(await page.getByText('Context size').count()).toBe(0);
});

it('says what is wrong with a value, and keeps the old one', async () => {
  const box = await scratch();
  const { setting, sees } = await inSettings(box);
  await setting('Daily cap').locator('input').fill('-1');
  await sees('This must be a number, 0 or more.');
  await setting('Extraction model').locator('input').fill('');
  await sees('This must be a model name.');
  expect(box.machine().config).toMatchObject({ dailyBudget: 1, extractModel: DEFAULT_SETTINGS.extractModel });
});

it('shows that another desktop takes dropped files, and takes over', async () => {
  const box = await scratch();
  appendRecord(box.vaultFolder(), 'devices', { event: 'chosen', turn: 1, device: 'other-desktop' });
  const { sees, click } = await inSettings(box);
  await sees('Another device distils them');
  await click('Take over');
  await click('Take over');
  await sees('This device distils them');
  expect(chosenDevice(box.vaultFolder())).toBe(box.machine().config.device);
});
