import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { checkCodex } from '../../../src/agents/codex/checks';
import { installedHooks } from '../../../src/agents/codex/hooks-json';
import { codexSetup } from '../../../src/agents/codex/setup';
import { configure } from '../../../src/machine/machine';
import { scratch } from '../../support/scratch';

async function codexBox(files = {}) {
  const box = await scratch();
  const at = (name) => path.join(box.codexDir, name);
  for (const [name, text] of Object.entries(files)) box.write(at(name), text);
  const text = (name) => fs.readFileSync(at(name), 'utf8');
  function connect() {
    codexSetup.assertConnectable(box.machine(), { nodePath: process.execPath });
    return codexSetup.connect(box.machine(), {});
  }
  function trust() {
    const tables = installedHooks(at('hooks.json'), text('hooks.json')).map(
      ({ stateKeys }) => `\n[hooks.state.${JSON.stringify(stateKeys[2])}]\ntrusted_hash = "sha256:1"\n`,
    );
    fs.appendFileSync(at('config.toml'), tables.join(''));
  }
  const contents = () => Object.fromEntries(fs.readdirSync(box.codexDir).map((name) => [name, text(name)]));
  return { ...box, at, text, connect, trust, contents, disconnect: () => codexSetup.disconnect(box.machine()) };
}

test.each([
  ['no files', {}],
  ['empty lists', { 'config.toml': '', 'hooks.json': '{"hooks":{"Stop":[]}}' }],
  ['no last line break', { 'config.toml': 'model = "x" # mine' }],
  ['blank last lines', { 'config.toml': 'model = "x"\n\n\n' }],
  ['mixed line ends', { 'config.toml': 'a = 1\r\nb = 2\n' }],
  ['Windows files', { 'config.toml': '\ufeffmodel = "x"\r\n', 'hooks.json': '\ufeff{\r\n\t"hooks": {}\r\n}\r\n' }],
  [
    'other servers and hooks',
    {
      'config.toml': '[mcp_servers.docs]\nargs = [\n  "a",\n]\n\n# The end\n',
      'hooks.json': JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'mine' }] }] } }, null, 4),
    },
  ],
])('connects once, and restores each byte: %s', async (_, files) => {
  const box = await codexBox(files);
  expect(box.connect()).toMatchObject([{ code: 'codex-untrusted' }]);
  const connected = box.contents();
  expect(parse(box.text('config.toml').trim()).mcp_servers.casebook.args.at(-1)).toBe('codex');
  expect(box.text('config.toml')).toMatch(/\n$/);
  expect(box.connect()).toEqual([]);
  expect(box.contents()).toEqual(connected);
  box.disconnect();
  expect(box.contents()).toEqual(files);
  expect(box.machine().config.codexDir).toBe('');
});

test('keeps what was added while it was connected', async () => {
  const box = await codexBox({ 'config.toml': 'model = "x"\n' });
  box.connect();
  fs.appendFileSync(
    box.at('config.toml'),
    '\n[mcp_servers.casebook.tools.get]\napproval_mode = "approve"\n\n# Later\n[tui]\ntheme = "dark"\n',
  );
  box.trust();
  box.disconnect();
  expect(box.contents()).toEqual({ 'config.toml': 'model = "x"\n\n# Later\n[tui]\ntheme = "dark"\n' });
});

test.each([
  ['config.toml', 'a = 1\nkey = "unclosed', 'not valid TOML at line 2'],
  ['config.toml', 'mcp_servers = { docs = { command = "x" } }', 'inline table'],
  ['hooks.json', '{ "hooks": ', 'not a JSON object'],
])('leaves a %s alone that it cannot add to', async (name, text, cause) => {
  const box = await codexBox({ [name]: text });
  expect(box.connect).toThrow(cause);
  box.disconnect();
  expect(box.contents()).toEqual({ [name]: text });
});

test.skipIf(process.platform === 'win32')('writes through a link, and keeps the mode', async () => {
  const box = await codexBox({ 'hooks.json': '{}' });
  const real = box.write('dotfiles/config.toml', 'model = "x"\n');
  fs.chmodSync(real, 0o600);
  fs.symlinkSync(real, box.at('config.toml'));
  box.connect();
  expect(fs.readFileSync(real, 'utf8')).toContain('[mcp_servers.casebook]');
  expect(fs.statSync(real).mode & 0o777).toBe(0o600);
});

test('the check follows trust, a changed command, and hooks that are off or gone', async () => {
  const box = await codexBox();
  const code = () => checkCodex(box.machine()).code;
  box.write(path.join(box.claudeDir, 'skills/casebook/hook-server.cjs'), '');
  box.connect();
  expect(code()).toBe('codex-untrusted');
  box.trust();
  expect(code()).toBe('codex-trusted');
  configure(box.machine(), { nodePath: path.join(box.root, 'newer-node') });
  expect(box.connect()).toMatchObject([{ code: 'codex-untrusted' }]);
  expect(code()).toBe('codex-untrusted');
  fs.appendFileSync(box.at('config.toml'), '\n[features]\nhooks = false\n');
  expect(code()).toBe('codex-hooks-off');
  fs.rmSync(box.at('hooks.json'));
  expect(code()).toBe('codex-hooks-missing');
});
