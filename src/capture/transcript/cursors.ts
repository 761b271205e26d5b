import { readJson, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import { fingerprint } from '../fingerprint';
import type { Cursor } from './reader';

const cursorFile = (machine: Machine, transcript: string): string =>
  statePath(machine, 'cursors', `${fingerprint(transcript)}.json`);

/** A cursor only saves reading. What is captured already is decided by the vault's records. */
export const readCursor = (machine: Machine, transcript: string): Cursor | undefined =>
  readJson<Cursor>(cursorFile(machine, transcript));

export const writeCursor = (machine: Machine, transcript: string, cursor: Cursor): void =>
  writeJson(cursorFile(machine, transcript), cursor);
