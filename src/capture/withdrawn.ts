// A prompt can be rewound after its slice was written, and even after a lesson was drawn from it.
import fs from 'node:fs';
import { namesIn, readJson, writeJson } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';
import { stringOf } from '../text/fields';
import { readFile } from '../vault/folder';
import { loadRecords } from '../vault/records';
import { oneLine } from '../text/shorten';
import type { WritableVaultFolder } from '../vault/writer';
import type { Captured, CapturedEvents } from './captured-events';
import { fingerprint } from './fingerprint';
import { userWords } from './prompt';
import { promptFileOf, withoutEntries } from './prompt-file';
import { keptPrompt } from './prompt-text';
import { withWithdrawn } from './slice/format';
import { findSlice } from './slice/name';
import { transcriptLines } from './transcript/formats';
import { opensExchange, textOf, type Line } from './transcript/lines';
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

/** The hook logs a prompt within this time of its line. The same words logged later were typed again. */
const LOGGED_WITHIN_MS = 5000;

async function removeFromPromptLog(vaultFolder: WritableVaultFolder, { blocks, fields }: Line): Promise<void> {
  const typed = keptPrompt(vaultFolder.machine.config, userWords(textOf(blocks)) ?? '');
  const typedAt = new Date(stringOf(fields.timestamp));
  if (!typed || Number.isNaN(typedAt.getTime())) return;
  const remove = (text?: string): string | undefined =>
    text &&
    withoutEntries(
      text,
      ({ session, at = '', prompt = '' }) =>
        session === fields.sessionId &&
        Date.parse(at) < typedAt.getTime() + LOGGED_WITHIN_MS &&
        oneLine(prompt) === oneLine(typed),
    );
  const file = promptFileOf(vaultFolder, typedAt);
  const text = readFile(vaultFolder, file);
  if (remove(text) !== text) await vaultFolder.writer.update(file, remove);
}

/** Marks the turns that the user has since taken back in the session's earlier slices, and takes them out of the prompt log. */
export async function markWithdrawn(
  vaultFolder: WritableVaultFolder,
  reader: TranscriptReader,
  captured: CapturedEvents,
): Promise<void> {
  const ids = new Set<string>();
  const sessions = new Set<string>();
  for (const line of withdrawnLines(reader)) {
    const { id, role, fields } = line;
    if (opensExchange(line)) await removeFromPromptLog(vaultFolder, line);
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
