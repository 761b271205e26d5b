// A prompt can be rewound after its slice was written, and even after a lesson was drawn from it.
import fs from 'node:fs';
import { namesIn, readJson, writeJson } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';
import { stringOf } from '../text/fields';
import { readFile } from '../vault/folder';
import { loadRecords } from '../vault/records';
import type { WritableVaultFolder } from '../vault/writer';
import type { Captured, CapturedEvents } from './captured-events';
import { fingerprint } from './fingerprint';
import { withWithdrawn } from './slice/format';
import { findSlice } from './slice/name';
import { transcriptLines } from './transcript/formats';
import type { Line } from './transcript/lines';
import type { TranscriptReader } from './transcript/reader';

const FOLDER = 'withdrawn';
const noticeFile = (machine: Machine, slice: string): string =>
  statePath(machine, FOLDER, `${fingerprint(slice)}.json`);

/** The slices with newly withdrawn turns, whose lessons have yet to be checked. */
export const slicesToRecheck = (machine: Machine): string[] =>
  namesIn(statePath(machine, FOLDER)).flatMap((name) => readJson<string>(statePath(machine, FOLDER, name)) ?? []);

export const settleRecheck = (machine: Machine, slice: string): void =>
  fs.rmSync(noticeFile(machine, slice), { force: true });

function* withdrawnLines({ file, withdrawn }: TranscriptReader): Generator<Line> {
  for (const { start, end } of withdrawn) {
    for (const line of transcriptLines(file, start)) {
      if (line.offset >= end) break;
      yield line;
    }
  }
}

/** Marks, in the session's earlier slices, the turns that the user has since taken back. */
export async function markWithdrawn(
  vaultFolder: WritableVaultFolder,
  reader: TranscriptReader,
  captured: CapturedEvents,
): Promise<void> {
  const ids = new Set<string>();
  const sessions = new Set<string>();
  for (const { id, role, fields } of withdrawnLines(reader)) {
    ids.add(id);
    if (role === 'user' && captured.ids.has(id)) sessions.add(stringOf(fields.sessionId));
  }
  if (sessions.size === 0) return;
  const { length } = fingerprint('');
  for (const { session, slice: recorded, ids: listed } of await loadRecords<Captured>(vaultFolder, 'captures')) {
    if (!sessions.has(session)) continue;
    // A record lists one id for each turn, and each begins with the id of its line.
    const places = stringOf(listed)
      .split(' ')
      .map((id) => ids.has(id.slice(0, length)));
    const mark = (text?: string): string | undefined => text && withWithdrawn(text, (place) => places[place] === true);
    const slice = places.includes(true) ? findSlice(vaultFolder, recorded) : undefined;
    if (!slice) continue;
    const text = readFile(vaultFolder, slice);
    if (mark(text) === text) continue;
    await vaultFolder.writer.update(slice, mark);
    writeJson(noticeFile(vaultFolder.machine, slice), slice);
  }
}
