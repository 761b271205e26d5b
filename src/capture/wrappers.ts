/** An element that begins a line, such as `<ci-monitor-event>…</ci-monitor-event>`. */
export interface Wrapper {
  name: string;
  start: number;
  end: number;
  content: string;
}

const TAG = /<(\/?)([a-z][\w:-]{0,60})(?:\s[^<>]{0,2000})?>/gi;

/** The outermost ones, in order. */
export function wrappersIn(text: string): Wrapper[] {
  if (!text.includes('</')) return [];
  const tags = [...text.matchAll(TAG)];
  // Wrapped text may hold its wrapper's closing tag, so an element runs to the last one before the next opening.
  const closings = new Map<RegExpExecArray, RegExpExecArray>();
  const open = new Map<string, { first: RegExpExecArray; depth: number }>();
  for (const tag of tags) {
    const [, slash, name = ''] = tag;
    const element = open.get(name);
    if (!slash && element && element.depth > 0) element.depth++;
    else if (!slash && standsApart(text, tag)) open.set(name, { first: tag, depth: 1 });
    else if (slash && element) {
      element.depth--;
      closings.set(element.first, tag);
    }
  }

  const wrappers: Wrapper[] = [];
  for (const tag of tags) {
    const closing = closings.get(tag);
    if (!closing || tag.index < (wrappers.at(-1)?.end ?? 0)) continue;
    const content = text.slice(tag.index + tag[0].length, closing.index);
    wrappers.push({ name: tag[2] ?? '', start: tag.index, end: closing.index + closing[0].length, content });
  }
  return wrappers;
}

/** A tag inside a sentence is being talked about, unless it has a line's end to itself. */
const standsApart = (text: string, { index, 0: tag }: RegExpExecArray): boolean =>
  /(?:^|[\n>])[ \t]*$/.test(text.slice(Math.max(0, index - 200), index)) || text[index + tag.length] === '\n';
