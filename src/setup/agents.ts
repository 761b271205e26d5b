import { claudeCodeSetup } from '../agents/claude-code/setup';
import { codexSetup } from '../agents/codex/setup';
import { AGENTS, type Agent } from '../machine/agents';
import type { Machine } from '../machine/machine';
import type { AgentSetup } from './agent-setup';

export const SETUPS: Record<Agent, AgentSetup> = { 'claude-code': claudeCodeSetup, codex: codexSetup };

/** Claude Code is always among them. Any other agent is there only once the user has chosen it. */
export const chosenAgents = (machine: Machine): Agent[] => AGENTS.filter((agent) => SETUPS[agent].isChosen(machine));
