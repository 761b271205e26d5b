// Whether Claude Code really uses what was installed for it. None of these checks makes a model call.
import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../../manifest.json';
import { importsDigests } from '../../machine/agents';
import { parseJson, readJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import { claudeDirVariable, readClientFiles, readClientJson, settingsFile } from '../../models/client-files';
import { runnerEnv } from '../../models/payer';
import { ROUTE_SIGNS } from '../../models/route';
import { pick } from '../../models/route-variables';
import { latestSession, recallSession } from '../../recall/session/session-log';
import { fieldsOf } from '../../text/fields';
import { clip, oneLine } from '../../text/shorten';
import { absolute, type VaultFolder } from '../../vault/folder';
import { DIGESTS, importsFileOf } from './claude-md';
import { claudePluginFolder, installedVersion, serverAdvice, strictMcpFile, type Launch } from './plugin';
import { runProgram } from '../../setup/run-program';
import { failed, ok, warning, type CheckResult } from '../../setup/checks/check';

const PLUGIN_ID = 'casebook@skills-dir';
const RECONNECT = 'Run `casebook init`, or "Casebook: Connect" in Obsidian.';
/** How long a session's server may take to start. */
const STARTING_MS = 30_000;
const HANDSHAKE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'doctor', version } },
};

/** Starts the hook or the server exactly as Claude Code would, with capture and recall off. */
function launch(machine: Machine, { command, args }: Launch, input: object): ReturnType<typeof runProgram> {
  const cwd = claudePluginFolder(machine);
  const filledIn = args.map((arg) => arg.replace('${CLAUDE_PLUGIN_ROOT}', () => cwd));
  const env = { ...runnerEnv(machine), CASEBOOK_DISABLE: '1' };
  return runProgram(command, filledIn, { env, cwd, stdin: `${JSON.stringify(input)}\n` });
}

function doesNotStart(code: string, output: string): CheckResult {
  const said = clip(oneLine(/^\w*Error\b.*/m.exec(output)?.[0] ?? output), 200);
  return failed(code, `It does not start: ${said} ${RECONNECT}`, { said });
}

/** Runs one of the client's own commands with no credential at all. With one, `/context` sends the digests to be counted. */
function askClient(machine: Machine, claude: string, args: string[]): ReturnType<typeof runProgram> {
  const own = runnerEnv(machine);
  const signs = Object.keys(pick({ ...own, ...readClientFiles(machine).env }, ...ROUTE_SIGNS));
  const signedOut = {
    ...Object.fromEntries(signs.map((name) => [name, ''])),
    CLAUDE_SECURESTORAGE_CONFIG_DIR: statePath(machine, 'extractor'),
  };
  const env = {
    ...own,
    ...signedOut,
    CLAUDE_CONFIG_DIR: claudeDirVariable(machine),
    CASEBOOK_DISABLE: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const settings = JSON.stringify({ disableAllHooks: true, apiKeyHelper: '', env: signedOut });
  return runProgram(claude, ['--settings', settings, ...args], { env, cwd: machine.home });
}

function notChecked(output: string): CheckResult {
  const said = clip(oneLine(output), 200);
  return warning('not-checked', `Not checked. Claude Code said: ${said}`, { said });
}

/** The files can all be in place while Claude Code loads none of them. */
export async function checkPlugin(machine: Machine, claude: string | undefined): Promise<CheckResult> {
  if (!installedVersion(machine)) return failed('plugin-missing', `It is not installed. ${RECONNECT}`);
  const disabled = failed(
    'plugin-disabled',
    `It is disabled, so nothing is captured. Run \`claude plugin enable ${PLUGIN_ID}\`.`,
  );
  // The desktop app and editors bring their own client, which is on no PATH.
  if (!claude) {
    if (fieldsOf(readClientJson(settingsFile(machine))?.enabledPlugins)[PLUGIN_ID] === false) return disabled;
    return warning('plugin-not-checked', 'Not checked without `claude`. In a session, /plugin lists it.');
  }
  const { output } = await askClient(machine, claude, ['plugin', 'list', '--json']);
  const plugins = parseJson<{ id?: string; enabled?: boolean; errors?: string[] }[]>(
    /^\[(\]|[^]*^\])/m.exec(output)?.[0],
  );
  if (!plugins) return notChecked(output);
  const plugin = plugins.find(({ id }) => id === PLUGIN_ID);
  if (!plugin) {
    const cause =
      'A managed allow-list (strictKnownMarketplaces) does that: ask its administrator to allow the source "skills-dir".';
    return failed('plugin-blocked', `Claude Code does not load it, so nothing is captured. ${cause}`);
  }
  if (!plugin.enabled) return disabled;
  const said = clip(oneLine(plugin.errors?.join(' ') ?? ''), 200);
  if (said) return failed('plugin-errors', `Claude Code cannot load all of it: ${said} ${RECONNECT}`, { said });
  return ok('plugin-enabled', 'Claude Code loads it.');
}

export async function checkHooks(machine: Machine): Promise<CheckResult> {
  const [folder, installed] = [claudePluginFolder(machine), installedVersion(machine)];
  type Hooks = { hooks?: { Stop?: { hooks: Launch[] }[] } };
  const hook = readJson<Hooks>(path.join(folder, 'hooks/hooks.json'))?.hooks?.Stop?.[0]?.hooks[0];
  if (!installed || !hook) return failed('hook-missing', `${folder} is missing or damaged. ${RECONNECT}`, { folder });
  const { succeeded, output } = await launch(machine, hook, { hook_event_name: 'Doctor', session_id: 'doctor' });
  if (!succeeded) return doesNotStart('hook-broken', output);

  const file = settingsFile(machine);
  const settings = readClientJson(file);
  if (!settings) {
    const detail = `${file} is not valid JSON, so Claude Code ignores it. Casebook has not touched it.`;
    return warning('settings-invalid', detail, { file });
  }
  if (settings.disableAllHooks) {
    return failed('hooks-off', `"disableAllHooks" in ${file} turns capture and recall off. Remove it.`, { file });
  }
  if (installed === version) return ok('hook-starts', `${folder}, version ${installed}`, { folder, installed });
  const detail = `The hook is version ${installed}, and this is ${version}. ${RECONNECT}`;
  return warning('hook-version', detail, { installed, version });
}

/** Starts the server, and then asks whether the last real session had one. */
export async function checkServer(machine: Machine): Promise<CheckResult> {
  type Servers = { mcpServers?: { casebook?: Launch } };
  const server = readJson<Servers>(path.join(claudePluginFolder(machine), '.mcp.json'))?.mcpServers?.casebook;
  if (!server) {
    return failed('server-missing', `It is not installed, so nothing is recalled during a session. ${RECONNECT}`);
  }
  const { output } = await launch(machine, server, HANDSHAKE);
  if (!output.includes('"serverInfo"')) return doesNotStart('server-broken', output);

  const latest = latestSession(machine);
  const isOverdue = latest && Date.now() - Date.parse(latest.at) > STARTING_MS;
  if (!isOverdue || recallSession(machine, { session: latest.id }).served) {
    return ok('server-starts', 'It starts and answers.');
  }
  const detail = `It starts, but the last session ran without it and recalled nothing. ${serverAdvice(machine)}`;
  return warning('server-unused', detail, { file: strictMcpFile(machine) });
}

/** The client's `/context` lists the files that it has loaded. */
export async function checkImports(vaultFolder: VaultFolder, claude: string | undefined): Promise<CheckResult> {
  const { machine } = vaultFolder;
  const missing = DIGESTS.map((digest) => absolute(vaultFolder, digest)).find((digest) => !fs.existsSync(digest));
  if (missing) return failed('digest-missing', `${missing} is missing. Run \`casebook reindex\`.`, { file: missing });
  if (!importsDigests(machine)) {
    return ok(
      'digests-at-start',
      'The vault is on a network path, so each session is given their lessons at its start',
    );
  }
  if (!claude) {
    return warning('digests-not-checked', 'Not checked without `claude`. In a session, /context lists the digests.');
  }
  const quiet = ['--strict-mcp-config', '--no-session-persistence'];
  const { output } = await askClient(machine, claude, ['-p', '/context', ...quiet]);
  if (!output.includes('Context Usage')) return notChecked(output);
  const file = importsFileOf(machine);
  const unloaded = DIGESTS.filter((digest) => !new RegExp(`casebook[\\\\/]${digest}`, 'i').test(output));
  if (unloaded.length === 0) return ok('digests-loaded', `Claude Code loads both, through ${file}`, { file });
  const detail = `Claude Code does not load ${unloaded.join(' or ')} through ${file}. ${RECONNECT}`;
  return failed('digests-not-loaded', detail, { file });
}
