import type { ClaudePlugin } from '../agents/claude-code/plugin';
import type { Machine } from '../machine/machine';
import type { Values } from '../text/errors';
import type { CheckResult } from './checks/check';

/** Something that the user should know or do, although the connection is made. */
export interface ConnectWarning {
  code: string;
  message: string;
  values?: Values;
}

export interface Installation {
  /** Casebook's folder in the vault. */
  root: string;
  /** The vault that was connected before; empty for none. */
  earlierVault: string;
  claudePlugin: ClaudePlugin;
  nodePath: string;
}

/** How one agent is connected, checked and disconnected. */
export interface AgentSetup {
  isFound(machine: Machine): boolean;
  /** Whether a connection includes it. */
  isChosen(machine: Machine): boolean;
  /** What `connect` writes. */
  files(machine: Machine, root: string): string[];
  /** Throws if `connect` could not leave the user's files whole. It runs before anything is written. */
  assertConnectable(machine: Machine, installation: Installation): void;
  connect(machine: Machine, installation: Installation): ConnectWarning[];
  /** For `doctor`, by the name that it shows. `claude` is the path of Claude Code, if it was found. */
  checks(
    machine: Machine,
    found: { claude?: string; hasVault: boolean },
  ): Record<string, () => CheckResult | Promise<CheckResult>>;
  /** Leaves the agent's files as they were found. */
  disconnect(machine: Machine): void;
}
