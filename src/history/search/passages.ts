// A source is cut into pieces, and a passage is two neighbouring pieces, so that passages overlap by half.
import type { Turn } from '../../capture/turn';

const PIECE_CHARACTERS = 350;

/** A place in a source: a turn, and an offset in its `searchedText`. */
export type Position = [turn: number, offset: number];

export interface Piece {
  start: Position;
  text: string;
}

export const searchedText = ({ text, call }: Turn): string => (call ? `${call.input}\n${text}`.trim() : text);

/** The first space at or after `from`. Text without spaces is cut anywhere, except inside a character. */
function cutAfter(text: string, from: number): number {
  const gap = text.slice(from, from + PIECE_CHARACTERS / 2).search(/\s/);
  if (gap >= 0) return from + gap;
  return Math.min(text.length, from + Number(/[\udc00-\udfff]/.test(text[from] ?? '')));
}

export function piecesOf(turns: Turn[]): Piece[] {
  const pieces: Piece[] = [];
  for (const [number, turn] of turns.entries()) {
    const text = searchedText(turn);
    for (let at = 0; at < text.length;) {
      let piece = pieces.at(-1);
      if (!piece || piece.text.length >= PIECE_CHARACTERS) pieces.push((piece = { start: [number, at], text: '' }));
      const end = cutAfter(text, at + PIECE_CHARACTERS - piece.text.length);
      piece.text += `${text.slice(at, end)}\n`;
      at = end;
    }
  }
  return pieces;
}
