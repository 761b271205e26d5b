// A tag in backticks is being talked about, not used.
const TAG = /(?<!`)<private(?: [^<>\n]{0,200})?>|<private(?: [^<>\n]{0,200})?>(?!`)|<\/private ?>/gi;

/** Separates what stands between `<private>` tags. They nest, and one that is never closed hides the rest. */
export function splitPrivate(text: string): { open: string; hidden: string[] } {
  const hidden: string[] = [];
  let open = '';
  let depth = 0;
  let from = 0;
  for (const { 0: tag, index } of text.matchAll(TAG)) {
    const closes = tag[1] === '/';
    if (closes && depth === 0) continue;
    if (depth === 0) open += text.slice(from, index);
    else hidden.push(text.slice(from, index));
    depth += closes ? -1 : 1;
    from = index + tag.length;
  }
  return depth === 0 ? { open: open + text.slice(from), hidden } : { open, hidden: [...hidden, text.slice(from)] };
}

export const withoutPrivate = (text: string): string => (text.includes('<') ? splitPrivate(text).open : text);
