export const LONG_WORD_CHARACTERS = 16;

const isVisibleAscii = (code: number): boolean => code > 0x20 && code < 0x7f;

/** The long runs of ASCII without a space, one a line. It looks from where one would end, and so skips most of a text. */
export function longWordsOf(text: string): string {
  let words = '';
  for (let start = 0; start + LONG_WORD_CHARACTERS <= text.length;) {
    let at = start + LONG_WORD_CHARACTERS - 1;
    while (at >= start && isVisibleAscii(text.charCodeAt(at))) at--;
    if (at < start) {
      at = start + LONG_WORD_CHARACTERS;
      while (at < text.length && isVisibleAscii(text.charCodeAt(at))) at++;
      words += `${text.slice(start, at)}\n`;
    }
    start = at + 1;
  }
  return words;
}
