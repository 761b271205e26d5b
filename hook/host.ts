import type { Agent } from '../src/machine/agents';
import type { Env, Machine } from '../src/machine/machine';
import type { Refresher } from '../src/recall/find-lessons';
import type { VaultFolder } from '../src/vault/folder';
import type { HookEvent, HookOutput } from './protocol';

/** The process that answers an event. A command hook has only its environment; the session's server has the rest. */
export interface Host {
  env: Env;
  /** The agent that started it. */
  agent: Agent;
  refresher?: (vaultFolder: VaultFolder) => Refresher;
  /** Answers the event in a process of its own, so that a long transcript does not grow this one's memory. */
  delegate?: (input: HookEvent) => Promise<HookOutput | undefined>;
}

export type Handler = (machine: Machine, input: HookEvent, host: Host) => Promise<HookOutput | undefined>;
