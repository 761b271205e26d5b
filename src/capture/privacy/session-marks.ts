import fs from 'node:fs';
import { ifPresent, readJson, writeJson } from '../../machine/files';
import { statePath, type Machine } from '../../machine/machine';
import { fingerprint } from '../fingerprint';

/** What is withheld of one session, as the hooks note it without reading the transcript. */
export interface SessionMark {
  sessionId: string;
  transcript?: string;
  /** When the user turned capture off for the whole session. */
  offSince?: string;
  /** Bytes of the transcript in which a withheld exchange begins. The last span may still be open. */
  spans: { from: number; to?: number }[];
}

/** A session's id comes from outside, so it is never used as a file name. */
export const sessionMarkFile = (machine: Machine, folder: 'pending' | 'opt-outs', sessionId: string): string =>
  statePath(machine, folder, `${fingerprint(sessionId)}.json`);

export const sizeOf = (transcript: string | undefined): number =>
  (transcript && ifPresent(() => fs.statSync(transcript, { throwIfNoEntry: false }))?.size) || 0;

/** A damaged mark withholds the whole session, since nobody can tell any more which part was meant. */
export function readMark(machine: Machine, sessionId: string): SessionMark | undefined {
  const file = sessionMarkFile(machine, 'opt-outs', sessionId);
  if (!fs.existsSync(file)) return undefined;
  const mark = readJson<SessionMark>(file);
  return Array.isArray(mark?.spans) ? mark : { sessionId, offSince: new Date().toISOString(), spans: [] };
}

export const writeMark = (machine: Machine, mark: SessionMark): void =>
  writeJson(sessionMarkFile(machine, 'opt-outs', mark.sessionId), mark);

/** Withholds what was written since the session was last seen with capture on, and unless `ended`, what follows. */
export function withholdSpan(
  machine: Machine,
  sessionId: string,
  transcript: string | undefined,
  ended: boolean,
): void {
  const mark = readMark(machine, sessionId) ?? { sessionId, spans: [] };
  const from = readJson<{ size?: number }>(sessionMarkFile(machine, 'pending', sessionId))?.size ?? 0;
  const spans = [
    ...mark.spans.filter((span) => span.from < from),
    { from, to: ended ? sizeOf(transcript) : undefined },
  ];
  writeMark(machine, { ...mark, transcript: transcript ?? mark.transcript, spans });
}

/** Capture is on again in a session that was killed while it was disabled. */
export function closeSpan(machine: Machine, mark: SessionMark, size: number): void {
  if (mark.spans.every(({ to }) => to !== undefined)) return;
  writeMark(machine, { ...mark, spans: mark.spans.map(({ from, to }) => ({ from, to: to ?? size })) });
}
