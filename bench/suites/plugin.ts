// The built main.js in the Chromium harness. File calls cross a bridge there: their own time counts, the crossing does not.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addSlice, answerTraps, trap } from '../../test/distill/queue-support';
import { openBrowser, openObsidian, WITH_KEY } from '../../test/obsidian/harness/launch';
import { CHECKOUT, openSandbox } from '../../test/support/sandbox';
import { median } from '../measure';
import { syntheticNote, writeSyntheticNotes } from '../synthetic-notes';

const PROJECTS = { projects: ['example.com/shop', 'example.com/till', 'example.com/docs'] };
const EMPTY_PLUGIN = `exports.default = class extends require('obsidian').Plugin {}`;
const PATIENCE_MS = 1_800_000;

/** Obsidian has long since loaded its fonts, and has no Playwright to inject. */
async function warmUp({ page }) {
  await page.evaluate(() => {
    const sample = document.body.createDiv({ text: 'Aa 가 · ↵ …' });
    sample.createEl('b', { text: 'Aa 가' });
    sample.createEl('select').createEl('option', { text: 'Aa' });
  });
  await page.getByText('Aa 가').first().waitFor();
}

async function longestTask({ page }, work) {
  await page.evaluate(() => void (window.stopWatching = harness.watchTasks()));
  await work();
  return page.evaluate(() => window.stopWatching());
}

/** What search costs with no index and no drawing: each note is looked through for each word. */
const scanTimes = ({ page }, texts, queries) =>
  page.evaluate(
    ([notes, typed]) =>
      typed.map((query) => {
        const started = performance.now();
        const words = query.split(' ');
        notes.map((note) => note.toLowerCase()).filter((note) => words.every((word) => note.includes(word)));
        return performance.now() - started;
      }),
    [texts, queries],
  );

async function* measure(obsidian, box, size) {
  const { page } = obsidian;
  const notes = Array.from({ length: size }, (_, number) => syntheticNote(number, PROJECTS));
  const at = `${size.toLocaleString('en')} notes`;

  await warmUp(obsidian);
  const empty = await obsidian.load(EMPTY_PLUGIN);
  const { evaluateMs, onloadMs } = await obsidian.load();
  yield { name: `\`onload\`, ${at}`, ms: onloadMs, baselineMs: empty.onloadMs, baseline: 'an empty plugin' };
  yield { name: `Evaluating main.js before that, ${at}`, ms: evaluateMs };

  const idle = { baselineMs: await longestTask(obsidian, () => sleep(2000)), baseline: 'the idle page' };
  const scenes = {
    async 'starting, with the sidebar open'() {
      await obsidian.finishLayout();
      await obsidian.command('sidebar');
      await obsidian.sees('Lessons by project');
    },
    async 'taking in a new note'() {
      box.note('The kestrel port is 5433', 'Not the default.', { created: '2100-01-01' });
      await obsidian.sees('The kestrel port is 5433');
    },
    async 'distilling a slice'() {
      box.api.answer = answerTraps;
      addSlice(box, 1);
      await obsidian.command('distil');
      await obsidian.sees(trap(1).title, '.casebook-sidebar');
    },
    async 'accepting a lesson'() {
      box.note('The wombat queue drains at night', 'Not before.', { status: 'review', created: '2101-01-01' });
      await obsidian.command('review');
      await obsidian.click('Accept');
      await obsidian.sees('The wombat queue drains at night', '.casebook-sidebar');
    },
    async 'previewing a prompt'() {
      await obsidian.command('preview');
      await page.locator('.modal textarea').fill('Which port does kestrel use, 5433?');
      await obsidian.sees('Exactly this text');
      await obsidian.click('Close');
    },
    async 'opening the first-run screen'() {
      await obsidian.command('connect');
      await obsidian.sees('Which projects are recorded', '.modal');
      await page.keyboard.press('Escape');
    },
    async 'opening search for the first time'() {
      await obsidian.command('search');
      await page.locator('.prompt').waitFor();
      await page.getByText('Reading the notes').waitFor({ state: 'detached' });
    },
  };
  for (const [scene, work] of Object.entries(scenes)) {
    yield { name: `Longest task while ${scene}, ${at}`, ms: await longestTask(obsidian, work), ...idle };
  }

  const queries = ['test file build', '테스트 설정', ...notes.slice(0, 6).map(({ title }) => title.slice(0, 24))];
  const times = (await page.evaluate((typed) => harness.timeKeystrokes(typed), queries)).toSorted((a, b) => a - b);
  const texts = notes.map(({ title, text }) => `${title} ${text}`);
  const scan = { baselineMs: median(await scanTimes(obsidian, texts, queries)), baseline: 'a plain scan, not drawn' };
  yield { name: `Keystroke in search, median, ${at}`, ms: median(times), ...scan };
  yield { name: `Keystroke in search, 95th percentile, ${at}`, ms: times[Math.floor(times.length * 0.95)], ...scan };
  yield { name: `Keystroke in search, slowest of ${times.length}, ${at}`, ms: times.at(-1), ...scan };
}

export default async function* ({ sizes }) {
  yield { name: 'Size of main.js', value: `${(fs.statSync(path.join(CHECKOUT, 'main.js')).size / 1e6).toFixed(2)} MB` };
  const chromium = await openBrowser();
  try {
    for (const size of sizes) {
      const box = await openSandbox();
      writeSyntheticNotes(box.folder, size, PROJECTS);
      await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
      await box.cli(['reindex']);
      const obsidian = await openObsidian(chromium, box, { ...WITH_KEY, load: false });
      obsidian.page.setDefaultTimeout(PATIENCE_MS);
      try {
        yield* measure(obsidian, box, size);
      } finally {
        await obsidian.close();
        box.close();
      }
    }
  } finally {
    await chromium.browser.close();
  }
}
