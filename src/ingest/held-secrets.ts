// A secret is never copied, but it stays in the user's own file, and they are told so.
import { transcriptLines } from '../capture/transcript/formats';
import { textOf } from '../capture/transcript/lines';
import type { Turn } from '../capture/turn';
import { pacer } from '../machine/pace';
import { fieldsOf } from '../text/fields';
import { holdsSecret } from '../text/redact';
import { textPieces } from './pieces';
import type { FileResult } from './read-file';

/** A text file counts whole, with the parts that its reader leaves out. `kept` is what redaction made of the turns. */
export async function holdsAnySecret(fileResult: FileResult, kept: Turn[] = []): Promise<boolean> {
  const turns = fileResult.type === 'reading' ? fileResult.reading.turns : [];
  // By length, because a set would hash every text. A miss costs only a search.
  const unchanged = new Map(kept.map(({ text }) => [text.length, text]));
  const texts = fileResult.text ?? turns.flatMap(({ text, call }) => (call ? [text, call.input] : text));
  const pace = pacer();
  for (const text of [texts].flat().map((one) => one.trim())) {
    if (unchanged.get(text.length) === text) continue;
    for (const piece of textPieces(text)) {
      if (holdsSecret(piece)) return true;
      await pace();
    }
  }
  return false;
}

export async function transcriptHoldsSecret(file: string): Promise<boolean> {
  const pace = pacer();
  for (const { blocks } of transcriptLines(file)) {
    const parts = blocks.flatMap(({ text, content, input }) => [text, content, ...Object.values(fieldsOf(input))]);
    if (parts.map(textOf).some(holdsSecret)) return true;
    await pace();
  }
  return false;
}
