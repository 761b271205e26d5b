import { pacer } from '../machine/pace';

const PIECE_CHARACTERS = 50_000;
const LONGEST_KEY = 16_000;

/**
 * Cuts a long text where no secret can be cut, so that Obsidian can draw while it is redacted. Only a private key runs
 * over several lines, and below its headers those have no spaces. A piece ends with its line breaks.
 */
export function* textPieces(text: string): Generator<string> {
  const lineEnd = / \S{1,200}(?:\r?\n){1,2}(?=\S)/g;
  let from = 0;
  for (let at = PIECE_CHARACTERS; at < text.length; at += PIECE_CHARACTERS) {
    lineEnd.lastIndex = at;
    if (!lineEnd.test(text)) break;
    at = lineEnd.lastIndex;
    if (text.slice(at - LONGEST_KEY, at).includes('-----BEGIN')) continue;
    yield text.slice(from, at);
    from = at;
  }
  yield text.slice(from);
}

/** Changes a long text piece by piece. What stays the same is not copied, since one copy can take 128 MB. */
export async function changeInPieces(text: string, change: (piece: string) => string): Promise<string> {
  const pace = pacer();
  const pieces: string[] = [];
  let isChanged = false;
  for (const piece of textPieces(text)) {
    const changed = change(piece);
    isChanged ||= changed !== piece;
    pieces.push(changed === piece ? piece : changed);
    await pace();
  }
  return isChanged ? pieces.join('') : text;
}
