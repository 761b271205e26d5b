import type { Env, Machine } from '../src/machine/machine';
import type { Refresher } from '../src/recall/find-lessons';
import type { VaultFolder } from '../src/vault/folder';
import type { HookInput, HookOutput } from './protocol';

/** The process that answers an event. A command hook has only its environment; the session's server has the rest. */
export interface Host {
  env: Env;
  refresher?: (vaultFolder: VaultFolder) => Refresher;
  /** Answers the event in a process of its own, so that a long transcript does not swell this one. */
  delegate?: (input: HookInput) => Promise<HookOutput | undefined>;
}

export type Handler = (machine: Machine, input: HookInput, host: Host) => Promise<HookOutput | undefined>;
