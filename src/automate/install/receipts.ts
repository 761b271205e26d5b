// What was installed on this machine, and so what an undo takes away.
import fs from 'node:fs';
import { namesIn, readJson, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import { assertKnownFormat } from '../../text/errors';
import { FORMAT } from '../../vault/folder';
import type { Subject } from '../subject';
import type { Suggestion } from '../suggestion';
import type { HookEntry } from './settings-file';

export interface Receipt extends Pick<Suggestion, 'name' | 'type'> {
  subject: Subject;
  /** False until the last file is written. */
  complete: boolean;
  files: { path: string; hash: string }[];
  /** The folders that were made for the files, the innermost first. */
  folders: string[];
  settings?: {
    path: string;
    entries: HookEntry[];
    /** What `containersIn` saw before Casebook's first hook; absent if there was no file. */
    found?: string[];
  };
  /** The id of a guard's note. */
  lesson?: string;
}

const receiptFile = (machine: Machine, name = ''): string => statePath(machine, 'automate', 'installed', name);

export function readReceipts(machine: Machine): Receipt[] {
  return namesIn(receiptFile(machine))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      const receipt = readJson<Receipt & { format: number }>(receiptFile(machine, name));
      assertKnownFormat(receipt?.format, FORMAT, receiptFile(machine, name));
      return receipt ?? [];
    });
}

/** An installation that was broken off is still offered, and installing it again finishes it. */
export const listInstalled = (machine: Machine): Receipt[] => readReceipts(machine).filter(({ complete }) => complete);

export const saveReceipt = (machine: Machine, receipt: Receipt): void =>
  writeJson(receiptFile(machine, `${receipt.name}.json`), { format: FORMAT, ...receipt });

export const dropReceipt = (machine: Machine, name: string): void => fs.rmSync(receiptFile(machine, `${name}.json`));
