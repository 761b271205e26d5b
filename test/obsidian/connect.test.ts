import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { pauseCapture } from '../../src/capture/privacy/consent';
import { configure, openMachine } from '../../src/machine/machine';
import { candidatesFor } from '../../src/setup/tools';
import { contentHash } from '../../src/text/hash';
import { trapSession } from '../capture/transcript-builder';
import { CHECKOUT, CLIENT, DUMMY_KEY, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { useObsidian } from './harness/fixture';
import { WITH_KEY } from './harness/launch';

const open = useObsidian();
const hookFile = (box) => path.join(box.claudeDir, 'skills/casebook/hook.cjs');
const connectButton = ({ page }) => page.locator('.modal').getByRole('button', { name: 'Connect', exact: true });

it('shows what it found and will write, writes only that on the click, and then offers past sessions', async () => {
  const box = await scratch({ connected: false });
  trapSession({ cwd: box.project, start: '2026-12-01' }).write(box);
  box.write(path.join(box.vault, '.obsidian/app.json'), { userIgnoreFilters: ['Archive/'] });
  const before = filesUnder(box.home);
  const obsidian = await open(box);
  await obsidian.userEnables();

  await obsidian.sees(path.join(box.root, 'bin/claude'));
  await obsidian.sees(path.join(box.root, 'bin/node'));
  await obsidian.sees('The account that Claude Code is signed in to');
  await obsidian.sees('A synced vault carries the slices');
  await obsidian.setting('Which projects are recorded').locator('textarea').fill('~/work/client');
  const promised = (await obsidian.page.innerText('.modal pre')).split('\n');
  expect(filesUnder(box.home)).toEqual(before);

  await connectButton(obsidian).click();
  await obsidian.sees('1 past session', '.modal');
  await obsidian.sees(/About \$0\.\d+ in all/);
  expect(box.machine().config).toMatchObject({ vault: box.vault, backend: 'cli', exclude: ['~/work/client'] });
  expect(fs.readFileSync(path.join(box.claudeDir, 'CLAUDE.md'), 'utf8')).toContain('gotchas.md');
  expect(fs.readFileSync(path.join(box.vault, '.obsidian/app.json'), 'utf8')).toContain('["Archive/","Casebook/raw/"]');
  const written = filesUnder(box.home).filter((file) => !before.includes(file));
  const programs = (folder) =>
    filesUnder(folder).flatMap((file) => (file.endsWith('.cjs') ? contentHash(fs.readFileSync(file, 'utf8')) : []));
  expect(written).toContain(hookFile(box));
  expect(programs(path.dirname(hookFile(box)))).toEqual(programs(path.join(CHECKOUT, 'dist')));
  expect(written.filter((file) => !promised.some((one) => file.startsWith(one)))).toEqual([]);
  expect(box.api.requests).toEqual([]);
});

it('lists the projects that Claude Code was used in, and records only those that stay ticked', async () => {
  const box = await scratch({ connected: false });
  // Claude Code files the first two under one name.
  const [client, own, old] = ['외주/app', '개인/app', 'old/shop'].map((name) => path.join(box.root, name));
  for (const cwd of [client, own, own, old]) trapSession({ cwd }).write(box);
  const obsidian = await open(box);
  await obsidian.command('connect');
  const checkbox = (folder) => obsidian.page.getByRole('checkbox', { name: folder });

  await obsidian.page.getByLabel('Excluded projects').fill('./old');
  await connectButton(obsidian).click();
  await obsidian.sees('“./old” is not one');
  expect(box.machine().config.vault).toBe('');

  await obsidian.page.getByLabel('Excluded projects').fill(path.dirname(old));
  expect(await checkbox(old).isChecked()).toBe(false);
  for (const folder of [client, own, own]) await checkbox(folder).click();
  await connectButton(obsidian).click();
  await obsidian.sees('2 past sessions', '.modal');
  expect(box.machine().config.exclude).toEqual([path.dirname(old), client]);
});

it('counts thirty projects, finds one among them, and lets every box be ticked again', async () => {
  const box = await scratch({ connected: false });
  const clients = ['clients/Acme, Inc', 'clients/shop', 'clients/bank'].map((name) => path.join(box.root, name));
  const own = Array.from({ length: 27 }, (_, at) => path.join(box.root, `own/app-${at}`));
  for (const cwd of [...own, ...clients]) trapSession({ cwd }).write(box);
  const obsidian = await open(box);
  const { page } = obsidian;
  await obsidian.command('connect');
  await obsidian.sees('30 of 30 projects recorded');
  const heights = await page
    .locator('.casebook-projects')
    .evaluate((list) => [list, list.firstChild].map((el) => el.clientHeight));
  expect(heights[0] / heights[1]).toBeGreaterThan(8);

  await page.getByPlaceholder('Find a project').fill('clients');
  expect(await page.getByRole('checkbox').count()).toBe(3);
  const [acme, shop] = clients.map((name) => page.getByRole('checkbox', { name }));
  await acme.click();
  await obsidian.sees('29 of 30');
  await acme.click();
  await obsidian.sees('30 of 30');
  await page.getByLabel('Excluded projects').fill(path.join(box.root, 'clients'));
  await obsidian.sees('27 of 30');
  await shop.click();
  await obsidian.sees('28 of 30');
  await obsidian.sees('New projects there will be recorded');
  await connectButton(obsidian).click();
  await obsidian.sees('Connected.', '.notice');
  expect(box.machine().config.exclude.sort()).toEqual([clients[0], clients[2]]);
});

it('forgets a key on Cancel, and keeps a pause and the settings across a reconnection', async () => {
  const box = await scratch({ config: { exclude: ['~/Acme, Inc'] } });
  await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  pauseCapture(box.machine());
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('connect');
  await obsidian.setting('API key').locator('input').fill('another-key');
  await obsidian.click('Cancel');
  expect(await obsidian.page.evaluate(() => harness.app.loadLocalStorage('casebook-secret'))).toBe('anthropic');

  await obsidian.command('disconnect');
  await obsidian.click('Disconnect');
  await obsidian.sees('not connected', '.status-bar');
  await obsidian.command('connect');
  expect(await obsidian.setting('Keep slices out of search').getByRole('switch').getAttribute('aria-checked')).toBe(
    'false',
  );
  await connectButton(obsidian).click();
  await obsidian.sees('capture is still paused', '.notice');
  expect(box.machine().config.exclude).toEqual(['~/Acme, Inc']);
});

it('finds Claude Code and Node under nvm when the PATH of a desktop app lacks them', async () => {
  const box = await scratch({ connected: false });
  const bin = path.join(box.home, '.nvm/versions/node/v22.1.0/bin');
  fs.mkdirSync(bin, { recursive: true });
  fs.symlinkSync(process.execPath, path.join(bin, 'node'));
  fs.symlinkSync(CLIENT, path.join(bin, 'claude'));
  const obsidian = await open(box, { env: { PATH: path.join(box.root, 'tmp') } });
  await obsidian.command('connect');
  await obsidian.sees(path.join(bin, 'node'));
  await obsidian.sees(path.join(bin, 'claude'));
  expect(await connectButton(obsidian).isEnabled()).toBe(true);
});

it('says what Flatpak hides, and connects once it is given the path of Node', async ({ skip }) => {
  const box = await scratch({ connected: false });
  const env = { PATH: path.join(box.root, 'tmp'), FLATPAK_ID: 'md.obsidian.Obsidian' };
  const machine = openMachine({ ...box.env, ...env });
  skip(
    ['node', 'claude'].some((tool) => candidatesFor(machine, tool).length > 0),
    'a tool is installed system-wide',
  );
  const obsidian = await open(box, { env });
  await obsidian.command('connect');
  await obsidian.sees(/Flatpak hides the system’s Node.*give its path/);
  expect(await connectButton(obsidian).isEnabled()).toBe(false);
  expect(await obsidian.page.getByLabel('Who pays').inputValue()).toBe('api');

  await obsidian.setting('Node').locator('input').fill(process.execPath);
  await obsidian.click('Look again');
  await obsidian.page.getByLabel('Who pays').selectOption('local');
  await obsidian.setting('Endpoint').locator('input').fill(box.api.url);
  await obsidian.sees(`Nobody. The model runs at ${box.api.url}.`);
  await connectButton(obsidian).click();
  await obsidian.sees('Connected.', '.notice');
  expect(box.machine().config).toMatchObject({ backend: 'local', endpoint: box.api.url, nodePath: process.execPath });
});

it('keeps a typed key in secret storage and off the disk', async () => {
  const box = await scratch({ connected: false });
  const obsidian = await open(box);
  await obsidian.command('connect');
  await obsidian.page.getByLabel('Who pays').selectOption('api');
  await obsidian.setting('API key').locator('input').fill(DUMMY_KEY);
  await obsidian.sees('Your API key');
  await obsidian.page.keyboard.press('Control+Enter');
  await obsidian.sees('Lessons appear here');
  expect(box.machine().config).toMatchObject({ backend: 'api', payer: 'key' });
  expect(filesUnder(box.home).filter((file) => fs.readFileSync(file, 'utf8').includes(DUMMY_KEY))).toEqual([]);
});

it('stays open and names the fix when the connection fails', async () => {
  const box = await scratch({ connected: false });
  box.write(path.join(box.claudeDir, 'skills/casebook/SKILL.md'), 'My own skill');
  const obsidian = await open(box);
  await obsidian.command('connect');
  await connectButton(obsidian).click();
  await obsidian.sees('Move it away and connect again', '.modal');
  expect(box.machine().config.vault).toBe('');
});

it('updates an outdated hook only on a click, and disconnects without touching the notes', async () => {
  const box = await scratch();
  box.note('Prices are in cents', 'Never floats.');
  await box.cli(['init', '--vault', box.vault, '--backend', 'api', '--yes']);
  const current = fs.readFileSync(hookFile(box), 'utf8');
  box.write(hookFile(box), '// an older release');
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('sidebar');
  await obsidian.click('Update…');
  await obsidian.sees('What will be written');
  expect(fs.readFileSync(hookFile(box), 'utf8')).toBe('// an older release');
  await connectButton(obsidian).click();
  await obsidian.page.locator('.casebook-alert').waitFor({ state: 'detached' });
  expect(fs.readFileSync(hookFile(box), 'utf8')).toBe(current);

  await obsidian.command('disconnect');
  await obsidian.click('Disconnect');
  await obsidian.sees('not connected', '.status-bar');
  expect(filesUnder(box.claudeDir)).toEqual([]);
  expect(box.list('notes')).toHaveLength(1);
});

it('says which vault is connected, and does nothing in the other one', async () => {
  const box = await scratch();
  const other = path.dirname(box.write('home/Other/Casebook/notes/A note.md', 'Text.'));
  const vault = path.join(box.home, 'Other');
  const obsidian = await open(box, { ...WITH_KEY, vault });
  await obsidian.command('sidebar');
  await obsidian.sees(`uses another vault, ${box.vault}`, '.casebook-sidebar');
  await obsidian.command('new-lesson');
  await obsidian.sees('uses another vault', '.notice');
  await obsidian.click('Connect…');
  await obsidian.sees('Connecting this one takes its place');
  expect(filesUnder(vault)).toEqual([path.join(other, 'A note.md')]);
  expect(box.list('')).toEqual([]);
});

it('names the fix for a damaged configuration and for a missing folder, and recovers', async () => {
  const box = await scratch();
  const file = path.join(box.home, '.casebook/config.json');
  const good = fs.readFileSync(file);
  box.write(file, '{ not json');
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('sidebar');
  await obsidian.sees('config.json is not a JSON object');

  box.write(file, good);
  fs.renameSync(box.folder, `${box.folder} moved`);
  await obsidian.click('Retry');
  await obsidian.sees('Move it back');
  expect(fs.existsSync(box.folder)).toBe(false);
  fs.renameSync(`${box.folder} moved`, box.folder);
  await obsidian.userReturns();
  await obsidian.sees('This week');
});

it('checks the set-up without a terminal', async () => {
  const box = await scratch();
  configure(box.machine(), { vault: path.join(box.home, 'Unmounted') });
  const obsidian = await open(box, WITH_KEY);
  await obsidian.command('doctor');
  await obsidian.setting('Vault').getByLabel('Failed').waitFor();
  expect(await obsidian.setting('Vault').innerText()).toContain('Unmounted');
});

it('offers Codex when it is found, and connects it only when it is turned on', async () => {
  const box = await scratch({ connected: false });
  const config = box.write(path.join(box.codexDir, 'config.toml'), 'model = "x"\n');
  const obsidian = await open(box);
  await obsidian.userEnables();
  await obsidian.sees('Give Codex the same lessons');
  expect(await obsidian.page.innerText('.modal pre')).not.toContain(box.codexDir);

  await obsidian.setting('Codex').locator('.checkbox-container').click();
  expect(await obsidian.page.innerText('.modal pre')).toContain(config);
  await connectButton(obsidian).click();
  await obsidian.sees('type /hooks');
  expect(box.machine().config.codexDir).toBe(box.codexDir);
  expect(fs.readFileSync(config, 'utf8')).toContain('[mcp_servers.casebook]');
});
