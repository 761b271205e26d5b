import { AGENTS } from '../machine/agents';
import { configure, type Machine } from '../machine/machine';
import { SETUPS } from './agents';

/** Leaves the agents' files as they were. The notes stay, and so do the opt-outs, which must outlast a reconnection. */
export function disconnect(machine: Machine): void {
  if (machine.config.vault) configure(machine, { vault: '' });
  for (const agent of AGENTS) SETUPS[agent].disconnect(machine);
}
