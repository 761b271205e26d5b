import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../../manifest.json';
import { ifPresent, readJson, readText, removeFile, whenFree, writeAtomically } from '../../machine/files';
import type { Machine } from '../../machine/machine';
import { pacer } from '../../machine/pace';
import { CasebookError } from '../../text/errors';
import { isNewer } from '../../setup/obsidian-plugin';

/** The files of the Claude Code plugin, by their path inside its folder. */
export type ClaudePlugin = Record<string, string>;

/** How Claude Code starts a hook or the server. */
export interface Launch {
  command: string;
  args: string[];
}

const MANIFEST = '.claude-plugin/plugin.json';
/** `casebook` as a session runs it: Claude Code puts a plugin's `bin/` on the PATH. */
export const LAUNCHER = 'bin/casebook';
const STRICT_MCP = 'strict-mcp.json';

/** Claude Code loads a plugin from here by itself, so none of its settings files is edited. */
export const claudePluginFolder = ({ claudeDir }: Machine): string => path.join(claudeDir, 'skills', 'casebook');

const filesIn = (folder: string): string[] =>
  (ifPresent(() => fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [])
    .filter((name) => fs.statSync(path.join(folder, name)).isFile())
    .map((name) => name.split(path.sep).join('/'));

export const readClaudePlugin = (folder: string): ClaudePlugin =>
  Object.fromEntries(filesIn(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]));

export function installedVersion(machine: Machine): string | undefined {
  const manifest = readJson<{ name?: string; version?: string }>(path.join(claudePluginFolder(machine), MANIFEST));
  return manifest?.name === 'casebook' ? manifest.version : undefined;
}

/**
 * Starts the Node that was found, since a project may put an old one first on the PATH. A version manager deletes
 * that file on an upgrade, and then the PATH's Node takes over. For Windows, see `keepNode`.
 */
export function startedBy(nodePath: string, script: string): Launch {
  if (process.platform === 'win32') return { command: nodePath, args: [script] };
  return { command: '/bin/sh', args: ['-c', '[ -x "$0" ] && exec "$0" "$@"; exec node "$@"', nodePath, script] };
}

/** With `--strict-mcp-config` no plugin's server starts. Given this file as `--mcp-config`, ours does. */
export const strictMcpFile = (machine: Machine): string => path.join(claudePluginFolder(machine), STRICT_MCP);

export const serverAdvice = (machine: Machine): string =>
  `If you start Claude Code with --strict-mcp-config, add --mcp-config "${strictMcpFile(machine)}". Otherwise look at /mcp.`;

function forThisMachine(machine: Machine, name: string, text: string): string {
  const { config } = machine;
  if (name === STRICT_MCP) {
    const server = startedBy(config.nodePath || 'node', path.join(claudePluginFolder(machine), 'hook-server.cjs'));
    return JSON.stringify({ mcpServers: { 'plugin:casebook:casebook': server } }, null, 2);
  }
  if (name === LAUNCHER && config.nodePath) {
    const quoted = `'${config.nodePath.replaceAll("'", "'\\''")}'`;
    return text.replace(/^node=.*/m, () => `node=${quoted}`);
  }
  if (!config.nodePath || !['hooks/hooks.json', '.mcp.json'].includes(name)) return text;
  // The installed command line connects from these very files, in which an earlier Node is pinned already.
  const pinNode = (_: string, value: Partial<Launch> | null): unknown => {
    const script = value?.args?.at(-1);
    return script ? { ...value, ...startedBy(config.nodePath, script) } : value;
  };
  return JSON.stringify(JSON.parse(text, pinNode), null, 2);
}

const asInstalled = (machine: Machine, claudePlugin: ClaudePlugin): [file: string, text: string][] =>
  Object.entries({ ...claudePlugin, [STRICT_MCP]: '' }).map(([name, text]) => [
    path.join(claudePluginFolder(machine), name),
    forThisMachine(machine, name, text),
  ]);

/** A later release's counts as current: installing this one over it would be no update. */
export async function isClaudePluginCurrent(machine: Machine, claudePlugin: ClaudePlugin): Promise<boolean> {
  if (isNewer(installedVersion(machine) ?? '0', version)) return true;
  const pace = pacer();
  for (const [file, text] of asInstalled(machine, claudePlugin)) {
    if (readText(file) !== text) return false;
    await pace();
  }
  return true;
}

export function assertClaudePluginFolderIsOurs(machine: Machine): void {
  // An install that was killed at its first write has left a draft of the manifest.
  const isDraft = (name: string): boolean => name.endsWith('.tmp');
  if (installedVersion(machine) || filesIn(claudePluginFolder(machine)).every(isDraft)) return;
  throw new CasebookError(
    'in-the-way',
    `${claudePluginFolder(machine)} is not Casebook's. Move it away and connect again.`,
    { path: claudePluginFolder(machine) },
  );
}

export function installClaudePlugin(machine: Machine, claudePlugin: ClaudePlugin): void {
  const folder = claudePluginFolder(machine);
  // The manifest goes first, so that an interrupted install is still recognised as ours.
  for (const [file, text] of asInstalled(machine, { [MANIFEST]: '', ...claudePlugin })) {
    if (readText(file) !== text) writeAtomically(file, text, text.startsWith('#!') ? 0o755 : undefined);
  }
  for (const name of filesIn(folder))
    if (!(name in claudePlugin) && name !== STRICT_MCP) removeFile(path.join(folder, name));
}

export function removeClaudePlugin(machine: Machine): void {
  if (!installedVersion(machine)) return;
  const folder = claudePluginFolder(machine);
  // The manifest goes last, for the reason that it came first.
  for (const name of filesIn(folder)) if (name !== MANIFEST) removeFile(path.join(folder, name));
  whenFree(() => fs.rmSync(folder, { recursive: true }));
  const skills = path.dirname(folder);
  if (!fs.lstatSync(skills).isSymbolicLink() && fs.readdirSync(skills).length === 0) fs.rmdirSync(skills);
}
