import { contentHash } from '../../text/hash';
import { inert, plain } from '../../text/inert';
import type { Language } from '../../text/language';
import { oneLine } from '../../text/shorten';
import type { Draft } from '../change';
import { EVIDENCE_HEADINGS, SECTION_LABELS, type SectionName } from './labels';
import type { Lesson } from '../lesson';

export interface NoteBody {
  heading?: string;
  text: string;
  quotes: string[];
}

const TITLE = /^ {0,3}#\s+(?=\S)/;
const UNDERLINE = /^={3,}[ \t]*$/;

const isEvidenceHeading = (line: string): boolean =>
  line.includes('##') && Object.values(EVIDENCE_HEADINGS).includes(oneLine(line));

/** Takes out of `lines` the top-level heading that they open with. Any other heading is part of the text. */
function takeHeading(lines: string[]): string | undefined {
  const at = lines.findIndex((line) => plain(line).trim());
  const first = lines[at] ?? '';
  if (TITLE.test(first)) return lines.splice(at, 1)[0]?.replace(TITLE, '').trimEnd().replace(/ #+$/, '');
  return first && UNDERLINE.test(lines[at + 1] ?? '') ? lines.splice(at, 2)[0] : undefined;
}

/** Only the block quotes after the evidence heading are evidence. Whatever else the user types there is text. */
export function parseBody(body: string): NoteBody {
  const lines = body.split('\n');
  const start = lines.findIndex(isEvidenceHeading);
  const below = start < 0 ? [] : lines.splice(start).slice(1);
  const heading = takeHeading(lines);
  const quoted = below.map((line) => (line.startsWith('>') ? `${line.replace(/^> ?/, '')}\n` : '\0')).join('');
  return {
    heading: heading && oneLine(plain(heading)),
    text: [lines, below.filter((line) => !line.startsWith('>'))]
      .flatMap((part) => plain(part.join('\n')).trim() || [])
      .join('\n\n'),
    quotes: quoted.split('\0').flatMap((quote) => plain(quote).trim() || []),
  };
}

/** Tool output may hold NUL, which would make the note look like a binary file. */
const inertBlock = (text: string): string => inert(text.replaceAll('\0', '').replace(/\r\n?/g, '\n').trim());

const formatQuote = (quote: string): string => inertBlock(quote).replace(/^/gm, '> ');

export function formatBody(
  { title, language, sections }: Pick<Draft, 'title' | 'language' | 'sections'>,
  quote?: string,
): string {
  const labelled = (Object.keys(SECTION_LABELS) as SectionName[]).flatMap((name) => {
    const words = sections[name]?.trim();
    return words ? `**${SECTION_LABELS[name][language]}:** ${inertBlock(words)}` : [];
  });
  const blocks = [`# ${inertBlock(oneLine(title))}`, inertBlock(sections.text ?? ''), ...labelled];
  const body = `${blocks.filter(Boolean).join('\n\n')}\n`;
  return quote ? withQuote(body, quote, language) : body;
}

/** Adds a quote at the end of a note's text, and leaves every byte before it alone. */
export function withQuote(note: string, quote: string, language: Language): string {
  const heading = note.split('\n').some(isEvidenceHeading) ? '' : `${EVIDENCE_HEADINGS[language]}\n\n`;
  return `${note}${note.endsWith('\n') ? '' : '\n'}\n${heading}${formatQuote(quote)}\n`;
}

/** Stored when a note is made. It differs once the user has changed what the lesson says or stops. */
export const checksumOf = ({ title, text, avoid }: Pick<Lesson, 'title' | 'text' | 'avoid'>): string =>
  contentHash([title, text, ...avoid].map(oneLine).join('\n'));
