import { readJson, writeJson } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';

const fileOf = (machine: Machine): string => statePath(machine, 'last-capture.json');

/** When a running session last gave a slice, in ISO 8601. */
export const lastCapture = (machine: Machine): string | undefined => readJson<{ at: string }>(fileOf(machine))?.at;

export const setLastCapture = (machine: Machine): void => writeJson(fileOf(machine), { at: new Date().toISOString() });
