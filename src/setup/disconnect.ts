import { configure, type Machine } from '../machine/machine';
import { removeImports } from './claude-md';
import { removeCompanion } from './companion';

/** Leaves Claude Code's files as they were. The notes stay, and so do the opt-outs, which must outlast a reconnection. */
export function disconnect(machine: Machine): void {
  removeCompanion(machine);
  removeImports(machine);
  if (machine.config.vault) configure(machine, { vault: '' });
}
