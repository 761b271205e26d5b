const PIECE_CHARACTERS = 50_000;
const LONGEST_KEY = 16_000;

/**
 * Cuts a long text where no secret can be cut, so that Obsidian can draw while it is redacted. Only a private key runs
 * over several lines, and below its headers those have no spaces. A piece ends with its line breaks.
 */
export function* piecesOf(text: string): Generator<string> {
  const lineEnd = / \S{1,200}\n{1,2}(?=\S)/g;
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
