// The sources that the user has taken out of this machine's queue.
import { readJson, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import { asList } from '../../vault/values';

/** `stopped` was left when the user stopped a run. `declined` is a past session of a project that was switched off. */
export type SetAside = 'stopped' | 'declined';

const listFile = (machine: Machine, why: SetAside): string => statePath(machine, 'queue', `${why}.json`);

/** Hashes of sources. */
export const readSetAside = (machine: Machine, why: SetAside): Set<string> =>
  new Set(asList(readJson(listFile(machine, why))));

export const writeSetAside = (machine: Machine, why: SetAside, hashes: string[]): void =>
  writeJson(listFile(machine, why), hashes);
