import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { isClaudePluginCurrent } from '../../src/agents/claude-code/plugin';
import { beforeBash } from '../support/events';
import { startServer } from '../support/mcp-client';
import { CHECKOUT, DUMMY_KEY, filesUnder } from '../support/sandbox';
import { scratch } from '../support/scratch';
import { inWine } from '../support/wine';

const fresh = (options = {}) => scratch({ connected: false, ...options });
const init = (box, ...more) => box.cli(['init', '--vault', box.vault, '--yes', ...more]);
const contents = (folder) =>
  Object.fromEntries(filesUnder(folder).map((file) => [file, fs.readFileSync(file, 'latin1')]));

it.skipIf(inWine)('connects with no key and no model call, and puts the plugin in the vault', async () => {
  const box = await fresh();
  const run = await box.cli(['init', '--vault', box.vault, '--yes'], { env: { ANTHROPIC_API_KEY: '' } });
  expect(run.stdout).toMatch(/Who pays: The account that Claude Code[^]*cloud service[^]*Community plugins/);
  expect(box.machine().config).toMatchObject({ backend: 'cli', payer: 'subscription' });
  expect(box.list('.')).toEqual(expect.arrayContaining(['knowledge.md', 'gotchas.md', '.gitignore']));
  expect(fs.readdirSync(path.join(box.vault, '.obsidian/plugins/casebook')).sort()).toEqual([
    'main.js',
    'manifest.json',
    'styles.css',
  ]);
  expect(box.api.requests).toEqual([]);
});

it('changes nothing the second time, and never stores the key', async () => {
  const box = await fresh();
  await init(box, '--backend', 'api');
  const first = { ...contents(box.claudeDir), ...contents(box.vault) };
  await init(box);
  expect({ ...contents(box.claudeDir), ...contents(box.vault) }).toEqual(first);
  expect(box.machine().config.backend).toBe('api');
  expect(Object.values(contents(box.home)).filter((text) => text.includes(DUMMY_KEY))).toEqual([]);
});

it('lists the files and writes none without an answer', async () => {
  const box = await fresh();
  const run = await box.cli(['init', '--vault', box.vault]);
  expect(run).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('CLAUDE.md'),
    stderr: expect.stringContaining('--yes'),
  });
  expect(filesUnder(box.home)).toEqual([]);
});

it.each([
  ['no CLAUDE.md', undefined],
  ['an empty one', ''],
  ['one with no last line break', '# Mine'],
  ['one with CRLF and a byte-order mark', '\ufeff# Mine\r\n\r\n'],
  ['one that ends with a lone carriage return', '# Mine\r'],
  ['one in a legacy encoding', Buffer.from([0xc7, 0xd1, 0xb1, 0xdb, 0x0a])],
])("leaves Claude Code's files as they were after uninstall, with %s", async (_, claudeMd) => {
  const box = await fresh({ vaultName: 'C# vault' });
  if (claudeMd !== undefined) box.write(path.join(box.claudeDir, 'CLAUDE.md'), claudeMd);
  box.write(path.join(box.claudeDir, 'settings.json'), '{ "hooks": { broken');
  const before = [contents(box.claudeDir), fs.readdirSync(box.claudeDir)];
  await init(box);
  await box.cli(['remember', 'Deploys wait for Tuesday']);
  expect(await box.cli(['uninstall'])).toMatchObject({ code: 0 });
  expect([contents(box.claudeDir), fs.readdirSync(box.claudeDir)]).toEqual(before);
  expect(box.list('notes')).toHaveLength(1);
});

it('disconnects the Claude Code folder that was connected, whichever the shell names now', async () => {
  const box = await fresh();
  await init(box);
  await box.cli(['uninstall'], { env: { CLAUDE_CONFIG_DIR: path.join(box.root, 'other') } });
  expect(fs.readdirSync(box.claudeDir)).toEqual([]);
});

it('does not make an empty vault in place of one that is not mounted, or take a file for one', async () => {
  const box = await fresh();
  await init(box);
  fs.renameSync(box.vault, `${box.vault} away`);
  expect(await box.cli(['init', '--yes'])).toMatchObject({ code: 1, stderr: expect.stringContaining('Mount it') });
  expect(fs.existsSync(box.vault)).toBe(false);
  expect((await box.cli(['init', '--yes', '--vault', box.write('note.md', '')])).stderr).toContain('is a file');
});

it('updates an earlier install, leaving none of its files, and does not disturb an open session', async () => {
  const box = await fresh();
  await init(box);
  const installed = path.join(box.claudeDir, 'skills/casebook');
  const current = contents(installed);
  box.note('zorp cannot build here', 'Use make.', { kind: 'gotcha', avoid: ['zorp build'] });
  const server = await startServer(box, { folder: installed });
  onTestFinished(server.close);
  await server.call('search', { query: 'zorp' });

  for (const name of fs.readdirSync(installed).filter((file) => file.endsWith('.cjs'))) {
    fs.renameSync(path.join(installed, name), path.join(installed, `earlier-${name}`));
  }
  expect((await server.hook(...beforeBash('zorp build'))).output.hookSpecificOutput.permissionDecision).toBe('deny');
  await init(box);
  expect(contents(installed)).toEqual(current);
});

it("does not call a later release's hook outdated", async () => {
  const box = await fresh();
  await init(box);
  const ours = { 'hook.cjs': 'Another build.' };
  expect(await isClaudePluginCurrent(box.machine(), ours)).toBe(false);
  box.write(path.join(box.claudeDir, 'skills/casebook/.claude-plugin/plugin.json'), {
    name: 'casebook',
    version: '99.0.0',
  });
  expect(await isClaudePluginCurrent(box.machine(), ours)).toBe(true);
});

it('keeps what the user typed in and after its block', async () => {
  const box = await fresh();
  const file = box.write(path.join(box.claudeDir, 'CLAUDE.md'), 'Before');
  await init(box);
  fs.writeFileSync(file, `${fs.readFileSync(file, 'utf8').replace('<!-- /', 'Inside\n<!-- /')}After\n`);
  await init(box);
  await box.cli(['uninstall']);
  expect(fs.readFileSync(file, 'utf8')).toBe('Before\nInside\nAfter\n');
});

it("refuses to replace the user's own skill of the same name", async () => {
  const box = await fresh();
  box.write(path.join(box.claudeDir, 'skills/casebook/SKILL.md'), 'Mine');
  const before = contents(box.home);
  expect((await init(box)).stderr).toContain("is not Casebook's");
  await box.cli(['uninstall']);
  expect(contents(box.home)).toEqual(before);
});

it.skipIf(inWine)('works from a home with spaces and Hangul, through a CLAUDE.md that is a link', async () => {
  const box = await fresh({ vaultName: '#1 [vault]' });
  const env = { CLAUDE_CONFIG_DIR: path.join(box.root, '내 설정 _x_'), CASEBOOK_HOME: path.join(box.root, '내 상태') };
  const link = path.join(env.CLAUDE_CONFIG_DIR, 'CLAUDE.md');
  fs.mkdirSync(env.CLAUDE_CONFIG_DIR);
  fs.symlinkSync(box.write(path.join(env.CLAUDE_CONFIG_DIR, 'dot files/CLAUDE.md'), '# Mine\n'), link);
  await box.cli(['init', '--vault', box.vault, '--yes'], { env });
  await box.cli(['remember', '--global', 'Deploys wait for Tuesday'], { env });
  await box.cli(['remember', 'The staging port is 5433'], { env });

  await box.claude(['-p', 'hello'], { env });
  expect(JSON.stringify(box.api.requests[0].body)).toSatisfy(
    (sent) => sent.includes('Tuesday') && sent.includes('5433'),
  );
  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
});

describe.skipIf(process.platform === 'win32')('a CLAUDE.md that is kept with dotfiles', () => {
  const claudeMd = (box) => path.join(box.claudeDir, 'CLAUDE.md');
  async function connectWith(box, word) {
    await init(box);
    await box.cli(['remember', '--global', `Deploys wait for the ${word}`]);
  }
  async function wordsSeen(box) {
    await box.claude(['-p', 'hello'], { env: { CASEBOOK_DISABLE: '1' } });
    return [...new Set(JSON.stringify(box.api.requests.at(-1).body).match(/heron|ibis/g))];
  }

  it('serves each of two homes that link to it its own digests, and is not changed', async () => {
    const [one, two] = [await fresh(), await fresh({ vaultName: 'C# vault' })];
    const shared = one.write('dotfiles/CLAUDE.md', '# Mine\n');
    for (const box of [one, two]) fs.symlinkSync(shared, claudeMd(box));
    await connectWith(one, 'heron');
    await connectWith(two, 'ibis');
    expect([await wordsSeen(one), await wordsSeen(two)]).toEqual([['heron'], ['ibis']]);
    await two.cli(['uninstall']);
    expect(fs.existsSync(path.join(two.claudeDir, 'rules'))).toBe(false);
    expect(fs.readFileSync(shared, 'utf8')).toBe('# Mine\n');
  });

  it('serves two homes between which it is copied, and one after the other has left', async () => {
    const [one, two] = [await fresh(), await fresh({ vaultName: 'Work' })];
    await connectWith(one, 'heron');
    const first = fs.readFileSync(claudeMd(one), 'utf8');
    fs.copyFileSync(claudeMd(one), claudeMd(two));
    await connectWith(two, 'ibis');
    fs.copyFileSync(claudeMd(two), claudeMd(one));
    expect([await wordsSeen(one), await wordsSeen(two)]).toEqual([['heron'], ['ibis']]);
    await two.cli(['uninstall']);
    expect(fs.readFileSync(claudeMd(two), 'utf8')).toBe(first);
  });

  it('may be read-only, and so may the rules folder', async () => {
    const box = await fresh();
    fs.chmodSync(box.write(claudeMd(box), '# Mine\n'), 0o444);
    await connectWith(box, 'heron');
    expect(await wordsSeen(box)).toEqual(['heron']);
    await box.cli(['uninstall']);
    fs.mkdirSync(path.join(box.claudeDir, 'rules'), 0o555);
    expect(await init(box)).toMatchObject({ code: 0, stderr: expect.stringMatching(/read-only[^]*@~.*gotchas.md/) });
    expect(fs.readFileSync(claudeMd(box), 'utf8')).toBe('# Mine\n');
  });
});

it('says that a gateway in settings that do not parse is not followed', async () => {
  const box = await fresh();
  box.write(path.join(box.claudeDir, 'settings.json'), '{ "env": { "ANTHROPIC_AUTH_TOKEN": "made-up", } }');
  expect(await init(box)).toMatchObject({ code: 0, stderr: expect.stringContaining('is not valid JSON') });
});

it('stops importing a vault that has been moved', async () => {
  const box = await fresh();
  await init(box);
  fs.renameSync(box.vault, path.join(box.home, 'Moved'));
  await box.cli(['init', '--yes', '--vault', path.join(box.home, 'Moved')]);
  expect(fs.readFileSync(path.join(box.claudeDir, 'CLAUDE.md'), 'utf8').match(/^@.*/gm)).toEqual([
    '@~/Moved/Casebook/knowledge.md',
    '@~/Moved/Casebook/gotchas.md',
  ]);
});

it.skipIf(inWine)('makes a plugin folder that Claude Code validates, as built and as installed', async () => {
  const box = await fresh();
  await init(box);
  for (const folder of [path.join(CHECKOUT, 'dist'), path.join(box.claudeDir, 'skills/casebook')]) {
    expect(await box.claude(['plugin', 'validate', '--strict', folder])).toMatchObject({ code: 0 });
  }
});
