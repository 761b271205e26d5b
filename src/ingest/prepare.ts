import { withoutPrivate } from '../capture/private';
import { userWords } from '../capture/prompt';
import { titleOf, type Slice } from '../capture/slice-format';
import type { Turn } from '../capture/turn';
import type { Machine } from '../machine/machine';
import { pacer } from '../machine/pace';
import { locateProject } from '../machine/project-key';
import { contentHash } from '../text/hash';
import { plain } from '../text/inert';
import { redact } from '../text/redact';
import { clip, oneLine } from '../text/shorten';
import type { Reading } from './formats/reading';
import { hashOf } from './source';

export type Prepared = Omit<Slice, 'arrival'> & { title: string; sessionId: string };

const TITLE_CHARACTERS = 200;

/** Text as it may be stored or sent. */
export const safeText = (text: string): string =>
  redact(withoutPrivate(plain(text).replace(/\r\n?/g, '\n').normalize('NFC'))).trim();

export const safeTitle = (title: string): string => clip(oneLine(safeText(title)), TITLE_CHARACTERS);

function safeTurns({ speaker, text, call }: Turn): Turn[] {
  if (call)
    return [
      { speaker, text: call.failed ? clip(safeText(text), 1000) : '', call: { ...call, input: safeTitle(call.input) } },
    ];
  const kept = safeText(speaker === 'user' ? (userWords(text) ?? '') : text);
  return kept ? [{ speaker, text: kept }] : [];
}

export const isDocument = (turns: Turn[]): boolean =>
  turns.every(({ speaker, call }) => !call && (speaker === 'document' || speaker === 'page'));

/** Redacts and condenses a reading, and completes it from its file. Undefined when nothing was said. */
export async function prepare(
  machine: Machine,
  reading: Reading,
  file: { name: string; modified: number },
): Promise<Prepared | undefined> {
  const pace = pacer();
  const turns: Turn[] = [];
  for (const turn of reading.turns) {
    turns.push(...safeTurns(turn));
    await pace();
  }
  if (turns.length === 0) return undefined;
  const title = safeTitle(reading.title ?? '') || (isDocument(turns) ? safeTitle(file.name) : titleOf(turns));
  return {
    title,
    source: reading.source,
    date: reading.date ?? new Date(file.modified).toISOString(),
    turns,
    project: reading.project ?? (reading.cwd && locateProject(reading.cwd, machine.userHome).key),
    // With no identifier of its own, a document is recognised by its title and a conversation by how it opens.
    sessionId: reading.id || (isDocument(turns) ? contentHash(title) : hashOf(turns.slice(0, 2))),
  };
}
