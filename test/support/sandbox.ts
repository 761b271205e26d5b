// A scratch machine: its own home, Claude Code folder, vault and project, a cleared environment and a dummy key.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { readText } from '../../src/machine/files';
import { configure, openMachine } from '../../src/machine/machine';
import { contentHash } from '../../src/text/hash';
import { formatMarkdown } from '../../src/vault/frontmatter';
import { openWritableVaultFolder } from '../../src/vault/writer';
import { removeWhenIdle } from './scratch-tmp';
import { startApi } from './scripted-api';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const CLIENT = path.join(CHECKOUT, 'test/client/node_modules/@anthropic-ai/claude-code/bin/claude.exe');
export const DUMMY_KEY = 'dummy-key-for-the-scripted-api';

// Code that a test imports must share its caches with the built programs that the test runs.
globalThis.BUILD_ID = readText(path.join(CHECKOUT, 'dist/build-id'));

export const filesUnder = (folder) =>
  (fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [])
    .map((file) => path.join(folder, file))
    .filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());

/** Only what a test may run is on the PATH, so that a client installed on this machine is never found. */
function scratchPath(root) {
  if (process.platform === 'win32')
    return process.env.PATH.split(';')
      .filter((dir) => /system32|git|node/i.test(dir))
      .join(';');
  const bin = path.join(root, 'bin');
  fs.mkdirSync(bin);
  fs.symlinkSync(process.execPath, path.join(bin, 'node'));
  fs.symlinkSync(CLIENT, path.join(bin, 'claude'));
  return `${bin}:/usr/bin:/bin`;
}

/**
 * With `connected`, the vault is configured for the API backend without touching Claude Code; run `init` for that.
 * Tests use `scratch`, which also closes it.
 */
export async function openSandbox({ connected = true, vaultName = 'My Vault 지식', config = {} } = {}) {
  const root = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'casebook-')));
  const home = path.join(root, 'home');
  const claudeDir = path.join(home, '.claude');
  const codexDir = path.join(home, '.codex');
  const vault = path.join(home, vaultName);
  const folder = path.join(vault, 'Casebook');
  const project = path.join(root, 'project');
  const tmp = path.join(root, 'tmp');
  for (const dir of [claudeDir, path.join(vault, '.obsidian'), project, tmp]) fs.mkdirSync(dir, { recursive: true });

  const api = await startApi();
  const env = {
    PATH: scratchPath(root),
    HOME: home,
    CLAUDE_CONFIG_DIR: claudeDir,
    CODEX_HOME: codexDir,
    TMPDIR: tmp,
    CLAUDE_CODE_TMPDIR: tmp,
    LANG: 'C.UTF-8',
    SHELL: '/bin/bash',
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: api.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    ...(process.platform === 'win32' && { USERPROFILE: home, SystemRoot: process.env.SystemRoot, TEMP: tmp }),
  };

  /** Writes text or JSON. A relative path starts at the sandbox's root. */
  function write(file, content) {
    const target = path.resolve(root, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(
      target,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
    return target;
  }

  function run(program, args, { stdin = '', cwd = project, env: extra = {}, onSpawn } = {}) {
    const started = performance.now();
    const child = spawn(program, args, { cwd, env: { ...env, ...extra }, timeout: 600_000 });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.on('error', () => {}).end(stdin);
    onSpawn?.(child);
    return new Promise((resolve, reject) =>
      child.on('error', reject).on('close', (code) => resolve({ code, ...output, ms: performance.now() - started })),
    );
  }

  const cli = (args, how) => run(process.execPath, [path.join(CHECKOUT, 'dist/casebook.cjs'), ...args], how);

  /** Sends one event to the built hook, in a new session unless `fields` names one. */
  async function hook(event, fields = {}, { cwd = project, env: extra = {}, ...how } = {}) {
    const transcript_path = path.join(claudeDir, 'none.jsonl');
    const stdin = JSON.stringify({ session_id: randomUUID(), transcript_path, cwd, hook_event_name: event, ...fields });
    const options = { stdin, cwd, env: { CLAUDE_PROJECT_DIR: cwd, ...extra }, ...how };
    const result = await run(process.execPath, [path.join(CHECKOUT, 'dist/hook.cjs')], options);
    const output = JSON.parse(result.stdout || '{}');
    return { ...result, output, context: output.hookSpecificOutput?.additionalContext ?? '' };
  }

  if (connected) {
    fs.mkdirSync(folder);
    configure(openMachine(env), {
      vault,
      device: `test-${randomUUID().slice(0, 6)}`,
      backend: 'api',
      payer: 'key',
      keyFingerprint: config.payer === 'subscription' ? '' : contentHash(DUMMY_KEY),
      endpoint: api.url,
      claudeDir,
      claudePath: CLIENT,
      nodePath: process.execPath,
      ...config,
    });
  }

  return {
    ...{ root, home, claudeDir, codexDir, vault, folder, project, env, api, write, run, cli, hook },
    /** The real client, against the scripted API. */
    claude: (args, how) => run(CLIENT, args, how),
    /** The environment in which Node runs `script` before the program. */
    preloading: (script) => ({ NODE_OPTIONS: `--require ${JSON.stringify(write(`${randomUUID()}.cjs`, script))}` }),
    machine: () => openMachine(env),
    vaultFolder: () => openWritableVaultFolder(openMachine(env)),
    /** Reads a file of Casebook's folder. */
    read: (file) => fs.readFileSync(path.join(folder, file), 'utf8'),
    /** The files below a part of Casebook's folder, as the core names them. */
    list: (part) =>
      filesUnder(path.join(folder, part)).map((file) => path.relative(folder, file).replaceAll('\\', '/')),
    /** Writes a note as a person would. */
    note: (title, text, properties = { kind: 'knowledge' }, name = title.replace(/[^\p{L}\p{N} ]/gu, '')) =>
      write(path.join(folder, 'notes', `${name}.md`), formatMarkdown({ properties, body: `# ${title}\n\n${text}\n` })),
    close() {
      api.close();
      removeWhenIdle(root);
    },
  };
}
