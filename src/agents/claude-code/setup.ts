import type { Machine } from '../../machine/machine';
import { readClientJson, settingsFile } from '../../models/client-files';
import type { AgentSetup, ConnectWarning, Installation } from '../../setup/agent-setup';
import { openVaultFolder } from '../../vault/folder';
import { checkHooks, checkImports, checkPlugin, checkServer } from './checks';
import { addImports, importFiles, removeImports } from './claude-md';
import { assertClaudePluginFolderIsOurs, claudePluginFolder, installClaudePlugin, removeClaudePlugin } from './plugin';

function connect(machine: Machine, { claudePlugin, root, earlierVault }: Installation): ConnectWarning[] {
  installClaudePlugin(machine, claudePlugin);
  const unwritten = addImports(machine, root, earlierVault);
  const warnings: ConnectWarning[] = [];
  if (!readClientJson(settingsFile(machine))) {
    const message = `${settingsFile(machine)} is not valid JSON, so Claude Code and Casebook ignore it. If it names a gateway or cloud, fix it and connect again.`;
    warnings.push({ code: 'settings-invalid', message, values: { file: settingsFile(machine) } });
  }
  if (unwritten.length > 0) {
    const advice =
      'CLAUDE.md and the rules folder are read-only. For Claude to see the digests, add these lines to either:';
    warnings.push({
      code: 'imports-read-only',
      message: [advice, ...unwritten].join('\n'),
      values: { lines: unwritten.join('\n') },
    });
  }
  return warnings;
}

function disconnect(machine: Machine): void {
  // This shell may name another Claude Code folder than the one that was connected.
  for (const claudeDir of new Set([machine.claudeDir, machine.config.claudeDir || machine.claudeDir])) {
    removeClaudePlugin({ ...machine, claudeDir });
    removeImports({ ...machine, claudeDir });
  }
}

/** Every connection includes it, since its plugin folder holds the programs that all agents run. */
export const claudeCodeSetup: AgentSetup = {
  isFound: () => true,
  isChosen: () => true,
  files: (machine, root) => [claudePluginFolder(machine), ...importFiles(machine, root)],
  assertConnectable: assertClaudePluginFolderIsOurs,
  connect,
  checks: (machine, { claude, hasVault }) => ({
    Plugin: () => checkPlugin(machine, claude),
    Hooks: () => checkHooks(machine),
    'MCP server': () => checkServer(machine),
    ...(hasVault && { Digests: () => checkImports(openVaultFolder(machine), claude) }),
  }),
  disconnect,
};
