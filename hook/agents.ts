import { claudeCodeEvents } from '../src/agents/claude-code/session-events';
import { codexEvents } from '../src/agents/codex/session-events';
import type { SessionEvents } from '../src/agents/hook-input';
import type { Agent } from '../src/machine/agents';

export const SESSION_EVENTS: Record<Agent, SessionEvents> = { 'claude-code': claudeCodeEvents, codex: codexEvents };
