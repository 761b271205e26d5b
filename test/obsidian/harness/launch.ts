// Runs the built main.js in headless Chromium, as Obsidian would, on a sandbox's vault.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';
import { chromium } from 'playwright-core';
import which from 'which';
import { CHECKOUT, DUMMY_KEY } from '../../support/sandbox';

const HARNESS = path.join(CHECKOUT, 'test/obsidian/harness');
const PATIENCE_MS = 60_000;

/** The state of an Obsidian whose user has given Casebook the sandbox's key. */
export const WITH_KEY = { secrets: { anthropic: DUMMY_KEY }, localStorage: { 'casebook-secret': 'anthropic' } };

async function bundle(entry, options) {
  const built = await esbuild.build({
    entryPoints: [path.join(HARNESS, entry)],
    bundle: true,
    write: false,
    ...options,
  });
  return built.outputFiles[0].text;
}

export const findChromium = () => process.env.CHROMIUM || which.sync('chromium', { nothrow: true });

export async function openBrowser() {
  const executablePath = findChromium();
  if (!executablePath)
    throw new Error('The harness needs Chromium. Put `chromium` on the PATH, or set CHROMIUM to it.');
  const [browser, pageScript, hostScript] = await Promise.all([
    chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] }),
    bundle('page/main.ts', { target: 'es2023' }),
    bundle('bridge/host.ts', { platform: 'node' }),
  ]);
  return { browser, pageScript, hostScript };
}

/**
 * Like an app started from a desktop, it has no key in its environment. With `load: false` the plugin is not loaded
 * until `obsidian.load()`.
 */
export async function openObsidian({ browser, pageScript, hostScript }, box, options = {}) {
  const { env, viewport = { width: 1280, height: 800 }, scale = 1, load = true, ...app } = options;
  const host = spawn(process.execPath, [box.write('obsidian-host.cjs', hostScript)], {
    cwd: box.root,
    env: { ...box.env, ANTHROPIC_API_KEY: undefined, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const [url] = await once(host.stdout.setEncoding('utf8'), 'data');
  const page = await browser.newPage({ viewport, deviceScaleFactor: scale });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.stack));
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(url.trim());
  await page.addStyleTag({ path: path.join(HARNESS, 'page/theme.css') });
  await page.addStyleTag({ path: path.join(CHECKOUT, 'styles.css') });
  await page.addScriptTag({ content: pageScript });
  const defaults = { vault: box.vault, theme: 'light', language: 'en', secrets: {}, localStorage: {} };
  await page.evaluate((settings) => window.start(settings), { ...defaults, ...app });

  /** Calls a function of `harness`, in page/main.ts. */
  const call = (name) => (argument) => page.evaluate(([called, value]) => harness[called](value), [name, argument]);
  const shown = async (locator) => {
    await locator.first().waitFor();
    return locator.first();
  };
  const forwarded = [
    'command',
    'isAvailable',
    'open',
    'fileMenu',
    'openSettings',
    'lag',
    'userEnables',
    'userReturns',
    'unload',
    'leftovers',
  ];
  const obsidian = {
    ...Object.fromEntries(forwarded.map((name) => [name, call(name)])),
    page,
    errors,
    load: (source = fs.readFileSync(path.join(CHECKOUT, 'main.js'), 'utf8')) => call('load')(source),
    finishLayout: () => page.evaluate(() => harness.app.workspace.finishLayout()),
    click: (name) => page.getByRole('button', { name, exact: true }).last().click(),
    /** Waits until the text is on the screen, within `selector` if one is given. */
    sees: (text, selector = 'body') => shown(page.locator(selector).getByText(text)),
    setting: (name) => page.locator('.setting-item', { has: page.getByText(name, { exact: true }) }),
    async close() {
      await page.close();
      if (host.kill()) await once(host, 'exit');
    },
  };
  if (load) {
    await obsidian.load();
    await obsidian.finishLayout();
  }
  return obsidian;
}
