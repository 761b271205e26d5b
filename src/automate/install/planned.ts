import fs from 'node:fs';
import { readText } from '../../machine/files';
import { CasebookError } from '../../text/errors';
import type { Suggestion } from '../suggestion';
import type { HookEntry } from './settings-file';

export interface PlannedFile {
  /** Absolute. */
  path: string;
  /** `create`: the whole file. `edit`: only what is added, since the rest of a settings file may hold a key. */
  content: string;
  action: 'create' | 'edit';
}

/** What installing one suggestion will write. */
export interface Plan {
  suggestion: Suggestion;
  files: PlannedFile[];
  settings?: { path: string; entries: HookEntry[] };
  /** `note` is in Casebook's folder. */
  guard?: { note: string; id: string; content: string };
}

export const inTheWay = (file: string): Error =>
  new CasebookError('file-exists', `${file} exists, and is never overwritten. Move it away and try again.`, { file });

export function assertFree({ path: file, content }: PlannedFile): void {
  // The same text is what an installation that was broken off left behind.
  if (fs.lstatSync(file, { throwIfNoEntry: false }) && readText(file) !== content) throw inTheWay(file);
}
