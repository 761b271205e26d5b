/** Leaves room under Windows' limit on a whole path, and under the 255 bytes of a name at three bytes a letter. */
const MAX_LETTERS = 72;
const MAX_BYTES = 200;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))/i;

/** A readable name, without extension, that is legal on every OS and does not break a wikilink. */
export function safeName(title: string): string {
  const letters = [
    ...title
      .slice(0, MAX_LETTERS * 8)
      .replace(/[\p{Cf}\p{Cs}`"]/gu, '')
      .normalize('NFC')
      .replace(/[\p{Cc}\s/\\?<>*:|#^[\]%@]+/gu, ' ')
      .replace(/^[. ]+/, ''),
  ].slice(0, MAX_LETTERS);
  while (Buffer.byteLength(letters.join('')) > MAX_BYTES) letters.pop();
  // A link to `CLAUDE.md.md` would be read as one to `CLAUDE.md`.
  const name = letters
    .join('')
    .replace(/[. ]+$/, '')
    .replace(/\.(md)$/i, ' $1');
  return name.replace(WINDOWS_DEVICE, '$1_') || 'Untitled';
}

/** Two paths with the same key are one file on macOS and Windows, and so in any vault that syncs to them. */
export const nameKey = (file: string): string => file.normalize('NFC').toLowerCase();

/** `folder/title.md`, numbered if that is taken. */
export function freePath(folder: string, title: string, isTaken: (file: string) => boolean): string {
  const name = safeName(title);
  let file = `${folder}/${name}.md`;
  for (let copy = 2; isTaken(file); copy++) file = `${folder}/${name} ${copy}.md`;
  return file;
}
