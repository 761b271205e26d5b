// Whether Claude Code really uses what was installed for it. None of these checks makes a model call.
import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../../manifest.json';
import { parseJson, readJson, readText } from '../../machine/files';
import type { Machine } from '../../machine/machine';
import { isDefaultClaudeDir, runnerEnv } from '../../models/payer';
import { latestSession, recallSession } from '../../recall/session/session-log';
import { clip, oneLine } from '../../text/shorten';
import { absolute, type VaultFolder } from '../../vault/folder';
import { claudeMdOf, DIGESTS } from '../claude-md';
import { claudePluginFolder, installedVersion, type Launch } from '../claude-plugin';
import { runProgram } from '../run-program';
import { failed, ok, warning, type Finding } from './check';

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

const doesNotStart = (output: string): Finding =>
  failed(`It does not start: ${clip(oneLine(/^\w*Error\b.*/m.exec(output)?.[0] ?? output), 200)} ${RECONNECT}`);

export async function checkHooks(machine: Machine): Promise<Finding> {
  const installed = installedVersion(machine);
  type Hooks = { hooks?: { Stop?: { hooks: Launch[] }[] } };
  const hook = readJson<Hooks>(path.join(claudePluginFolder(machine), 'hooks/hooks.json'))?.hooks?.Stop?.[0]?.hooks[0];
  if (!installed || !hook) return failed(`${claudePluginFolder(machine)} is missing or damaged. ${RECONNECT}`);
  const { succeeded, output } = await launch(machine, hook, { hook_event_name: 'Doctor', session_id: 'doctor' });
  if (!succeeded) return doesNotStart(output);

  const file = path.join(machine.claudeDir, 'settings.json');
  const settings = parseJson<{ disableAllHooks?: boolean }>(readText(file)?.trim() || '{}');
  if (!settings) return warning(`${file} is not valid JSON, so Claude Code ignores it. Casebook has not touched it.`);
  if (settings.disableAllHooks) return failed(`"disableAllHooks" in ${file} turns capture and recall off. Remove it.`);
  if (installed !== version) return warning(`The hook is version ${installed}, and this is ${version}. ${RECONNECT}`);
  return ok(`${claudePluginFolder(machine)}, version ${installed}`);
}

/** Starts the server, and then asks whether the last real session had one. */
export async function checkServer(machine: Machine): Promise<Finding> {
  type Servers = { mcpServers?: { casebook?: Launch } };
  const server = readJson<Servers>(path.join(claudePluginFolder(machine), '.mcp.json'))?.mcpServers?.casebook;
  if (!server) return failed(`It is not installed, so nothing is recalled during a session. ${RECONNECT}`);
  const { output } = await launch(machine, server, HANDSHAKE);
  if (!output.includes('"serverInfo"')) return doesNotStart(output);

  const latest = latestSession(machine);
  const isOverdue = latest && Date.now() - Date.parse(latest.at) > STARTING_MS;
  if (!isOverdue || recallSession(machine, { session: latest.id }).served) return ok('It starts and answers.');
  return warning('It starts, but the last session ran without it and recalled nothing. Look at /mcp in Claude Code.');
}

/** The client's `/context` lists the files that it has loaded. */
export async function checkImports(vaultFolder: VaultFolder, claude: string | undefined): Promise<Finding> {
  const { machine } = vaultFolder;
  const missing = DIGESTS.find((digest) => !fs.existsSync(absolute(vaultFolder, digest)));
  if (missing) return failed(`${absolute(vaultFolder, missing)} is missing. Run \`casebook reindex\`.`);
  if (!claude) return warning('Not checked, because `claude` was not found. In a session, /context lists the digests.');

  const { claudeDir, userHome, config } = machine;
  const env = {
    ...runnerEnv(machine),
    CLAUDE_CONFIG_DIR: isDefaultClaudeDir(claudeDir, userHome) ? undefined : claudeDir,
    ANTHROPIC_BASE_URL: (config.backend !== 'local' && config.endpoint) || undefined,
    // With no key the client estimates sizes itself.
    ANTHROPIC_API_KEY: undefined,
    CASEBOOK_DISABLE: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const quiet = ['--settings', '{"disableAllHooks":true}', '--strict-mcp-config', '--no-session-persistence'];
  const { output } = await runProgram(claude, ['-p', '/context', ...quiet], { env, cwd: machine.home });
  if (!output.includes('Context Usage')) return warning(`Not checked. Claude Code said: ${clip(oneLine(output), 200)}`);
  const unloaded = DIGESTS.filter((digest) => !new RegExp(`casebook[\\\\/]${digest}`, 'i').test(output));
  if (unloaded.length === 0) return ok(`Claude Code loads both, through ${claudeMdOf(machine)}`);
  return failed(`Claude Code does not load ${unloaded.join(' or ')} through ${claudeMdOf(machine)}. ${RECONNECT}`);
}
