import { configure, type Machine } from '../machine/machine';
import { removeImports } from './claude-md';
import { removeClaudePlugin } from './claude-plugin';

/** Leaves Claude Code's files as they were. The notes stay, and so do the opt-outs, which must outlast a reconnection. */
export function disconnect(machine: Machine): void {
  // This shell may name another Claude Code folder than the one that was connected.
  for (const claudeDir of new Set([machine.claudeDir, machine.config.claudeDir || machine.claudeDir])) {
    removeClaudePlugin({ ...machine, claudeDir });
    removeImports({ ...machine, claudeDir });
  }
  if (machine.config.vault) configure(machine, { vault: '' });
}
