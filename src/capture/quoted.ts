// Which parts of a prompt the user only passed on.
import { PASTE_FINDERS, QUOTED, type Span } from './pastes';
import { wrappersIn } from './wrappers';

export { QUOTED };

/** An unclosed fence runs to the end, as it does in Markdown. */
const FENCED = /^[ \t]{0,8}(`{3,}|~{3,}|"{3})(?:[^\n]*?\1|[^]*?(?:\n[ \t]{0,8}\1|\1$|(?![^])))/gm;
/** With the lines that continue it up to a blank one, which Markdown also counts. */
const BLOCK_QUOTE = /^[ \t]{0,8}>.*(?:\n.+)*/gm;
/** An element of four or more words inside a line, or a whole sentence in backticks. */
const IN_MARKUP =
  /<([a-z][\w:-]{0,60})(?: [^<>]{0,500})?>(?:[^<\s]{1,80}\s){3}[^<]{1,4000}<\/\1>|`[A-Z][a-z]+(?: [a-z',]+){4}[^`\n]{0,500}`/g;
/** Between two rules, or indented after a blank line. */
const SET_OFF = /^-{3,80}\r?\n[^]*?\n-{3,80}\r?$|(?<=\n\r?\n)(?:(?: {4}|\t).*\r?\n?){1,1000}/gm;
/** A program's message may open with a tag that it never closes, or with a banner. */
const UNCLOSED = /^(?:<[a-z]+[-_][\w-]+(?: [^<>]{1,500}>|\/?>(?=\r?\n))|\[[A-Z]+ [A-Z :-]{4,80}\]\r?\n)[^]*/g;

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
  ...[IN_MARKUP, UNCLOSED, SET_OFF, BLOCK_QUOTE].map(
    (pattern) => (text: string) => [...text.matchAll(pattern)].map(spanOf),
  ),
  inQuotationMarks,
  ...PASTE_FINDERS,
];

/** The prompt at the same length, with what is fenced, wrapped, quoted or pasted blanked out. */
export const maskQuoted = (prompt: string): string => FINDERS.reduce((text, find) => blank(text, find(text)), prompt);

/** What is left of a prompt without the text that the user only passed on. */
export const ownWords = (prompt: string): string => maskQuoted(prompt).replaceAll(QUOTED, '').trim();
