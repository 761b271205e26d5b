// npm run screenshots [-- --all DIR] [-- --scene NAME]
// Renders the demo vault, grown to about 150 lessons, in the harness. With --all, every scene goes to DIR in both themes and both languages.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { buildDemoVault } from '../../demo/build';
import { captureTranscript } from '../../src/capture/capture';
import { openNoteStore } from '../../src/notes/note-store';
import { bash, COMMIT, failing, sessions } from '../automate/sessions';
import { transcript } from '../capture/transcript-builder';
import { CHECKOUT, openSandbox } from '../support/sandbox';
import { structured } from '../support/scripted-api';
import { growVault } from './grown-vault';
import { openBrowser, openObsidian, WITH_KEY } from './harness/launch';

const { values: options } = parseArgs({
  options: { all: { type: 'string' }, scene: { type: 'string', multiple: true } },
});
const folder = options.all ?? path.join(CHECKOUT, 'docs/images');
const PROMPT = 'users in California see the date as the day before, but the tests pass';

const appears = ({ page }, selector) => page.locator(selector).first().waitFor();

const SCENES = {
  async connect(obsidian) {
    await obsidian.command('connect');
    await appears(obsidian, '.modal .casebook-code');
  },
  async graph(obsidian) {
    await obsidian.command('graph');
    await appears(obsidian, '.graph circle');
  },
  async review(obsidian) {
    await obsidian.command('review');
    await appears(obsidian, '.casebook-quote');
  },
  async search(obsidian, language) {
    await obsidian.command('search');
    await obsidian.page.locator('.prompt-input').pressSequentially(language === 'ko' ? '막' : 'stag');
    await obsidian.page.locator('.casebook-filters .casebook-note').waitFor({ state: 'detached' });
    await appears(obsidian, '.suggestion-item');
  },
  async preview(obsidian) {
    await obsidian.command('preview');
    await obsidian.page.locator('.modal select').selectOption({ label: 'tidepool' });
    await obsidian.page.locator('.modal textarea').fill(PROMPT);
    await obsidian.sees('A date-only string', '.casebook-injected');
  },
  async suggestions(obsidian) {
    await obsidian.command('suggest');
    await obsidian.page.locator('.casebook-row input').first().check();
    await obsidian.page.locator('.casebook-buttons .mod-cta').click();
    await appears(obsidian, '.modal .casebook-code');
  },
  async evidence(obsidian) {
    await obsidian.command('review');
    await obsidian.page.locator('.casebook-review-lesson button').click();
    await appears(obsidian, '.suggestion-item');
  },
  async confidential(obsidian) {
    await obsidian.command('confidential');
    await (await obsidian.sees(/^billing-platform/, '.prompt')).click();
    await appears(obsidian, '.casebook-lessons');
  },
  async backfill(obsidian) {
    await obsidian.command('backfill');
    await appears(obsidian, '.modal .setting-item');
  },
  settings: (obsidian) => obsidian.openSettings(),
};

const SHIPPED = [
  ['connect', 'light', 'en'],
  ['graph', 'dark', 'en'],
  ['review', 'light', 'en'],
  ['review', 'dark', 'ko'],
  ['search', 'dark', 'en'],
  ['preview', 'light', 'en'],
  ['suggestions', 'light', 'en'],
];
const EVERY = Object.keys(SCENES).flatMap((scene) =>
  ['light', 'dark'].flatMap((theme) => ['en', 'ko'].map((language) => [scene, theme, language])),
);

/** The demo vault, a history of repeated work, and a few recalls made by the real hook. */
async function prepare() {
  const box = await openSandbox({ vaultName: 'Notes' });
  await buildDemoVault(box);
  await growVault(box);
  await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  sessions(box, 6, ['commit this', ...COMMIT, 'go on', failing('pnpm test', "error: unknown command 'test'")]);
  sessions(box, 4, ['deploy to staging', bash('make build'), bash('make deploy-staging')]);
  const greeting = transcript({ cwd: box.project }).user('Good morning').assistant('Good morning.');
  await captureTranscript(box.vaultFolder(), greeting.write(box), { arrival: 'live' });
  box.api.answer = (body) => structured(body, { ranges: [], met_again: [], lessons: [] });
  await box.cli(['distill', '--budget', '100']);
  const { lessons } = await openNoteStore(box.vaultFolder());
  const global = lessons.filter(({ project, appliesWhen }) => !project && appliesWhen.length > 0);
  for (const command of global.flatMap(({ avoid }) => avoid.slice(0, 1))) {
    await box.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command } });
  }
  for (const { appliesWhen } of global.slice(0, 4)) {
    await box.hook('UserPromptSubmit', { prompt: appliesWhen[0] });
  }
  return box;
}

/** Background work would draw the sidebar again under the camera. */
async function settled({ page }) {
  const calls = () => page.evaluate(() => harness.overhead.calls);
  for (let before; before !== (before = await calls());) await page.waitForTimeout(1000);
}

/** The sandbox's random folder name would make every run's images differ. */
const shortenPaths = ({ page }, box) =>
  page.evaluate(
    (folders) => {
      const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        const node = texts.currentNode;
        node.textContent = folders.reduce((text, long) => text.replaceAll(long, '~'), node.textContent);
      }
    },
    [box.home, box.root],
  );

/** One Obsidian serves all the scenes of a vault in a language, since starting it takes longest. */
async function shoot(chromium, box, language, shots) {
  const viewport = { width: 1400, height: shots[0][0] === 'connect' ? 1180 : 800 };
  const obsidian = await openObsidian(chromium, box, {
    ...WITH_KEY,
    language,
    viewport,
    env: { ANTHROPIC_BASE_URL: undefined },
  });
  const { page } = obsidian;
  try {
    await obsidian.command('sidebar');
    await appears(obsidian, '.casebook-counts, .casebook-sidebar .mod-cta');
    for (const scene of new Set(shots.map(([name]) => name))) {
      await SCENES[scene](obsidian, language);
      await settled(obsidian);
      await shortenPaths(obsidian, box);
      for (const [, theme] of shots.filter(([name]) => name === scene)) {
        await page.evaluate((name) => (document.body.className = `theme-${name}`), theme);
        const file = path.join(folder, `${scene}-${theme}${language === 'ko' ? '-ko' : ''}.png`);
        await page.screenshot({ path: file });
        console.log(path.relative('.', file));
      }
      await page.keyboard.press('Escape');
      await page.evaluate(() => harness.app.workspace.leaves.findLast(({ side }) => side === 'main')?.detach());
    }
  } finally {
    await obsidian.close();
  }
  if (obsidian.errors.length > 0) throw new Error(obsidian.errors[0]);
}

const [chromium, demo, fresh] = await Promise.all([
  openBrowser(),
  prepare(),
  openSandbox({ connected: false, vaultName: 'Notes' }),
]);
try {
  for (const name of ['work/client-portal', 'code/장부', 'code/tidepool']) {
    transcript({ cwd: path.join(fresh.home, name) })
      .user('Hello')
      .write(fresh);
  }
  fs.mkdirSync(folder, { recursive: true });
  const wanted = (options.all ? EVERY : SHIPPED).filter(([scene]) => options.scene?.includes(scene) ?? true);
  for (const box of [demo, fresh]) {
    for (const language of ['en', 'ko']) {
      const shots = wanted.filter(([scene, , its]) => its === language && (scene === 'connect') === (box === fresh));
      if (shots.length > 0) await shoot(chromium, box, language, shots);
    }
  }
} finally {
  await chromium.browser.close();
  demo.close();
  fresh.close();
}
