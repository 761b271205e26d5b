// Which parts of a prompt the user only passed on.
import { wrappersIn } from './wrappers';

/** Stands for each character of someone else's text. Slices hold no control characters. */
export const QUOTED = '\u0001';

type Span = [start: number, end: number];

/** An unclosed fence runs to the end, as it does in Markdown. */
const FENCED = /^[ \t]{0,8}(`{3,}|~{3,}|"{3})(?:[^\n]*?\1|[^]*?(?:\n[ \t]{0,8}\1|\1$|(?![^])))/gm;
/** With the lines that continue it up to a blank one, which Markdown also counts. */
const BLOCK_QUOTE = /^[ \t]{0,8}>.*(?:\n.+)*/gm;
/** Most clients do not mark a paste. Then only the words before it show that it is one. */
const ATTRIBUTION = new RegExp(
  [
    /(?<!\b(?:I|we)(?:['’]d|['’]ve| \w{1,9})? )\b(?:says?|said|wrote|writes|suggest(?:s|ed)|recommend(?:s|ed)|claims|replied|posted|commented|told me|sent me)\b/,
    /\b(?:according to|pasted?|copied|(?:got|found|saw|received) this|(?:I|we) (?:just )?(?:got|received|read))\b/,
    /\b(?:advice|answer|comment|feedback|message|post|reply|review|suggestion|text|tip|this(?: is)?)s? (?:from|by) (?!me\b|now\b)/,
    /다고 (?:하|했|합|해)|라고 (?:하|했|합|해)|에 따르면|퍼온|붙여 ?넣/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const INTRODUCTION_END = /[:：](?=\s)|\n[ \t]*\n/g;
const INTRODUCTION_CHARACTERS = 160;

/** Text that goes on in the same line ends with its paragraph. Of a block, nothing tells where it ends. */
function attributed(text: string): Span[] {
  const spans: Span[] = [];
  let from = 0;
  for (const { index } of text.matchAll(INTRODUCTION_END)) {
    if (index < from) continue;
    const introduction = text.slice(Math.max(from, index - INTRODUCTION_CHARACTERS), index);
    from = index;
    if (!ATTRIBUTION.test(introduction)) continue;
    const end = /^[:：] +\S/.test(text.slice(index, index + 9)) ? text.indexOf('\n\n', index) : -1;
    from = end < 0 ? text.length : end;
    // After a marked quotation, the user's own words go on.
    if (text.slice(index + 1, index + 99).trimStart()[0] === QUOTED) from = index;
    else spans.push([index + 1, from]);
  }
  return spans;
}

const spanOf = ({ index, 0: match }: RegExpExecArray): Span => [index, index + match.length];

function inQuotationMarks(text: string): Span[] {
  // The patterns below take a twentieth of a cold hook to compile.
  if (!/["“„«「『]|(?<![a-z\d])['‘]/i.test(text)) return [];
  const quotations =
    /"[^"]{1,2000}"|[“„][^“”„]{1,2000}[”“]|«[^«»]{1,2000}»|「[^「」]{1,2000}」|『[^『』]{1,2000}』|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,500}['’](?![\p{L}\p{N}])/gu;
  // Fewer words in quotation marks are a name or a label.
  const statement = /(?:\S\s+\S+){3}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]\P{L}?(?:\p{L}\P{L}?){7}/u;
  return [...text.matchAll(quotations)].filter(([quoted]) => statement.test(quoted)).map(spanOf);
}

function blank(text: string, spans: Span[]): string {
  let kept = '';
  for (const [start, end] of spans)
    kept += text.slice(kept.length, start) + text.slice(start, end).replace(/\S/g, QUOTED);
  return kept + text.slice(kept.length);
}

const FINDERS: ((text: string) => Span[])[] = [
  (text) => [...text.matchAll(FENCED)].map(spanOf),
  (text) => wrappersIn(text).map(({ start, end }) => [start, end]),
  (text) => [...text.matchAll(BLOCK_QUOTE)].map(spanOf),
  inQuotationMarks,
  attributed,
];

/** The prompt at the same length, with what is fenced, wrapped, quoted or introduced as someone else's blanked out. */
export const maskQuoted = (prompt: string): string => FINDERS.reduce((text, find) => blank(text, find(text)), prompt);

/** What is left of a prompt without the text that the user only passed on. */
export const ownWords = (prompt: string): string => maskQuoted(prompt).replaceAll(QUOTED, '').trim();
