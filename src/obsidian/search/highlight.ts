import { splitWords } from '../../recall/tokens';

/** Returns what writes a text into an element, with the query's words marked where a word starts like them. */
export function highlighter(query: string): (el: HTMLElement, text: string) => void {
  // A word is letters and digits, so none needs escaping. In scripts without spaces, one may start anywhere.
  const words = splitWords(query).sort((a, b) => b.length - a.length);
  const anySpacing = words.map((word) => word.replace(/[가-힣](?=.)/g, '$& ?'));
  const starts = new RegExp(`(?<![a-z\\d])(${anySpacing.join('|')})`, 'i');
  return (el, text) => {
    for (const [at, piece] of (words.length > 0 ? text.split(starts) : [text]).entries()) {
      if (at % 2 === 0) el.appendText(piece);
      else el.createSpan({ cls: 'suggestion-highlight', text: piece });
    }
  };
}
