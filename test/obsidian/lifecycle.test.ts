import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { syntheticNote, writeSyntheticNotes } from '../../bench/synthetic-notes';
import { isDistilling } from '../../src/distill/runner/lock';
import { addSlice, queueBox } from '../distill/queue-support';
import { CHECKOUT } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { never } from '../support/scripted-api';
import { eventually } from '../support/wait';
import { useObsidian } from './harness/fixture';
import { WITH_KEY } from './harness/launch';

const open = useObsidian();
const NOTHING = { timers: 0, domListeners: 0, appListeners: 0, children: 0, modals: 0 };

it('fits, hook included, in 2.5 MB', () => {
  expect(fs.statSync(path.join(CHECKOUT, 'main.js')).size).toBeLessThanOrEqual(2_500_000);
});

it('touches no file while it loads, works with 5,000 notes, and keeps its index, locks and cursors out of the vault', async () => {
  const box = await scratch();
  writeSyntheticNotes(box.folder, 5000, { projects: ['example.com/shop'] });
  await box.cli(['reindex']);
  const obsidian = await open(box, { ...WITH_KEY, load: false });
  expect((await obsidian.load()).calls).toBe(0);
  await obsidian.finishLayout();
  await obsidian.command('sidebar');
  await obsidian.sees(/^2,\d{3}$/);
  expect(await obsidian.page.locator('.casebook-sidebar *').count()).toBeLessThan(300);

  const { title } = syntheticNote(4999, { projects: ['example.com/shop'] });
  await obsidian.command('search');
  await obsidian.page.locator('.prompt-input').fill(title);
  await obsidian.sees(title, '.suggestion-item');
  expect(box.list('').filter((file) => !file.endsWith('.md'))).toEqual([]);
  expect(fs.readdirSync(path.join(box.vault, '.obsidian'))).toEqual([]);
}, 300_000);

it.each(['api', 'cli'])(
  'leaves no timer, listener or child when it is unloaded during a call (%s)',
  async (backend) => {
    const box = await queueBox({ backend });
    box.api.answer = never;
    addSlice(box, 1);
    const obsidian = await open(box, WITH_KEY);
    for (const command of ['sidebar', 'review', 'search']) await obsidian.command(command);
    await eventually(box.sent).toEqual([1]);
    box.note('An edit that is still waiting', 'Text.');
    expect(await obsidian.leftovers()).toMatchObject({
      domListeners: 1,
      modals: 1,
      children: backend === 'cli' ? 2 : 0,
    });

    await obsidian.unload();
    await eventually(() => isDistilling(box.machine())).toBe(false);
    await eventually(obsidian.leftovers).toEqual(NOTHING);
    expect(await obsidian.page.innerText('body')).toBe('');
  },
);

it('starts nothing if it is unloaded before the layout is ready', async () => {
  const obsidian = await open(await scratch(), { load: false });
  await obsidian.load();
  await obsidian.unload();
  await obsidian.finishLayout();
  expect(await obsidian.leftovers()).toEqual(NOTHING);
});
