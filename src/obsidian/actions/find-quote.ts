import { parseDocument } from '../../vault/frontmatter';

const LETTERS = '\\p{L}\\p{M}\\p{N}';
/** Enough to tell a quote from any other text, and few enough for one pattern. */
const MAX_WORDS = 200;

export interface FoundQuote {
  quote: string;
  start: number;
  end: number;
}

/** A source wraps, indents and escapes what it holds, so failing an exact match, only the words must agree. */
function locate(body: string, quote: string): [start: number, length: number] | undefined {
  if (body.includes(quote)) return [body.indexOf(quote), quote.length];
  const words = quote.match(new RegExp(`[${LETTERS}]+`, 'gu'))?.slice(0, MAX_WORDS);
  const match = words && new RegExp(words.join(`[^${LETTERS}]*`), 'u').exec(body);
  return match ? [match.index, match[0].length] : undefined;
}

/** The first of the quotes that a source has below its properties, whose title may repeat it. */
export function locateQuote(source: string, quotes: string[]): FoundQuote | undefined {
  const { body } = parseDocument(source);
  const offset = source.length - body.length;
  for (const quote of quotes) {
    const [start, length = 0] = locate(body, quote) ?? [];
    if (start !== undefined) return { quote, start: offset + start, end: offset + start + length };
  }
  return undefined;
}
