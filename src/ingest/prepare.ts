import { withoutPrivate } from '../capture/privacy/private';
import { PrivateEchoes } from '../capture/privacy/private-echoes';
import { userWords, withoutAddedContext } from '../capture/prompt';
import { projectAt } from '../capture/session-project';
import { condenseCall } from '../capture/slice/condense';
import { clean } from '../capture/slice/excerpt';
import { titleOf, type Slice } from '../capture/slice/format';
import { isRedacted, type ToolCall, type Turn } from '../capture/turn';
import type { Machine } from '../machine/machine';
import { pacer } from '../machine/pace';
import { contentHash } from '../text/hash';
import { BY_LOOK_WHEN_TYPED } from '../text/secrets/by-look';
import { clip, oneLine } from '../text/shorten';
import type { ParsedSource } from './formats/parsed-source';
import { changeInPieces } from './pieces';
import { hashOf } from './source';

export type Prepared = Omit<Slice, 'arrival'> & { title: string; sessionId: string };

const TITLE_CHARACTERS = 200;

/** Text as it may be stored or sent, in one spelling whichever system saved it. */
export const safeText = (text: string): string => clean(text.replace(/\r\n?/g, '\n').normalize('NFC'));

export const safeTitle = (title: string): string => clip(oneLine(safeText(title)), TITLE_CHARACTERS);

/** For a turn that is condensed already. */
export const safeTurn = ({ text, call, ...rest }: Turn): Turn => ({
  text: safeText(text),
  ...rest,
  ...(call && { call: { ...call, input: safeText(call.input) } }),
});

/** `safeText` for a text of any length. Private passages go first, because one may run over several pieces. */
export async function safeInPieces(text: string): Promise<string> {
  const safePiece = (piece: string): string => safeText(piece) + piece.slice(piece.trimEnd().length);
  return (await changeInPieces(withoutPrivate(withoutAddedContext(text)), safePiece)).trim();
}

/** Calls are condensed exactly as those of a captured session are. */
function condensedCall({ tool, input, failed }: ToolCall, output: string): Turn[] {
  const subject = tool === 'Bash' ? 'command' : 'path';
  return condenseCall({ tool, input: { [subject]: input }, output, isError: failed }).map(safeTurn);
}

export const isDocument = (turns: Turn[]): boolean =>
  turns.every(({ speaker, call }) => !call && (speaker === 'document' || speaker === 'page'));

export const idByOpening = (turns: Turn[]): string => hashOf(turns.slice(0, 2));

/** A slice from another vault, which is imported like any other file. */
export const readingOf = (slice: Slice): ParsedSource => ({ ...slice, id: slice.sessionId, isCondensed: true });

/** Redacts and condenses a reading, and completes it from its file. Undefined when nothing was said. */
export async function prepare(
  machine: Machine,
  reading: ParsedSource,
  file: { name: string; modified: number },
): Promise<Prepared | undefined> {
  const pace = pacer();
  const turns: Turn[] = [];
  const echoes = new PrivateEchoes();

  async function keptOf({ speaker, text: said, call: made }: Turn): Promise<Turn[]> {
    const [text, call] = [echoes.hideIn(said), made && { ...made, input: echoes.hideIn(made.input) }];
    if (reading.isCondensed) return [safeTurn({ speaker, text, call })];
    if (call) return condensedCall(call, text);
    const prose = await safeInPieces(speaker === 'user' ? (userWords(text) ?? '') : text);
    return prose ? [{ speaker, text: prose }] : [];
  }

  for (const turn of reading.turns) {
    if (!turn.call && (turn.speaker === 'user' || turn.speaker === 'assistant')) echoes.follow(turn.speaker, turn.text);
    const kept = await keptOf(turn);
    // A reply may repeat a password or private text where nothing marks it as such.
    const hasHidden =
      turn.speaker === 'user' &&
      (kept.some(isRedacted) || BY_LOOK_WHEN_TYPED.hint.test(turn.text) || withoutPrivate(turn.text) !== turn.text);
    if (hasHidden) echoes.learn(turn.text);
    turns.push(...(hasHidden ? await keptOf(turn) : kept));
    await pace();
  }
  if (turns.length === 0) return undefined;
  const title =
    safeTitle(echoes.hideIn(reading.title ?? '')) || (isDocument(turns) ? safeTitle(file.name) : titleOf(turns));
  return {
    title,
    source: reading.source,
    date: reading.date ?? new Date(file.modified).toISOString(),
    turns,
    project: reading.project ?? (reading.cwd && projectAt(machine, reading.cwd, reading.cwd)),
    // With no identifier of its own, a document is recognised by its title and a conversation by how it opens.
    sessionId: reading.id || (isDocument(turns) ? contentHash(title) : idByOpening(turns)),
  };
}
