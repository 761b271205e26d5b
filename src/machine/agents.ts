/** The coding agents that Casebook works with. What is particular to one is in `src/agents/<name>/`. */
export const AGENTS = ['claude-code', 'codex'] as const;
export type Agent = (typeof AGENTS)[number];

export const AGENT_NAMES: Record<Agent, string> = { 'claude-code': 'Claude Code', codex: 'Codex' };

/** Claude Code loads the two top digests through CLAUDE.md. Any other agent is given their lessons at its start. */
export const importsDigests = (agent?: Agent): boolean => agent === undefined || agent === 'claude-code';

/** The hook and the server are told their agent by an argument. Claude Code's plugin gives none. */
export const agentNamed = (argument?: string): Agent => AGENTS.find((agent) => agent === argument) ?? 'claude-code';
