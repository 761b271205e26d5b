import type { Machine } from './machine';

/** The coding agents that Casebook works with. What is particular to one is in `src/agents/<name>/`. */
export const AGENTS = ['claude-code', 'codex'] as const;
export type Agent = (typeof AGENTS)[number];

export const AGENT_NAMES: Record<Agent, string> = { 'claude-code': 'Claude Code', codex: 'Codex' };

/** A path such as `\\wsl$\Ubuntu`. A junction, which stands in where an import cannot spell a path, cannot lead there. */
export const isNetworkPath = (folder: string): boolean => folder.startsWith('\\\\');

/** Whether the two top digests are loaded through CLAUDE.md. If not, a session is given their lessons at its start. */
export const importsDigests = ({ config }: Machine, agent: Agent = 'claude-code'): boolean =>
  agent === 'claude-code' && !isNetworkPath(config.vault);

/** The hook and the server are told their agent by an argument. Claude Code's plugin gives none. */
export const agentNamed = (argument?: string): Agent => AGENTS.find((agent) => agent === argument) ?? 'claude-code';
