import { leadingWithin, sentencesOf } from '../text/sentences';
import { clip, oneLine } from '../text/shorten';
import { SECTION_LABELS, type SectionName } from './format/labels';
import type { Lesson } from './lesson';

/** A lesson in the pieces that a digest or a recall is made of. Each is one line, and ends where a sentence does. */
export interface Summary {
  /** The title. If the text opens with the title's words, its first sentence instead, which is then not in `fix`. */
  heading: string;
  /** What to do: the note's own prose and its workaround, or else its fact. */
  fix: string;
  /** The other sections, the most useful first. */
  details: [label: string, words: string][];
  /** The note goes on after `fix`. */
  isCut: boolean;
}

/** With a heading and a frame, this much fits the 3,000 characters of one recall. */
const MAX_FIX = 2200;
const MAX_HEADING = 300;
const MAX_DETAILS = 700;
/** However long a note is, no more than this is looked at. */
const MAX_READ = 6000;

const BY_USEFULNESS: SectionName[] = ['workaround', 'how', 'fact', 'cause', 'why', 'trap', 'symptom'];
const LABELS = BY_USEFULNESS.flatMap((section) => Object.values(SECTION_LABELS[section]));
const LABEL = new RegExp(`^\\*\\*(${LABELS.join('|')}):\\*\\*`, 'm');
const CODE_BLOCK = /(?:^|(?<= ))(```|~~~)[\w-]*[ \t]*\n([^]*?)(?:^[ \t]*\1[ \t]*$|(?![^]))/m;
const LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;

const linesOf = (text: string): string[] => text.split(LINE_BREAK).flatMap((line) => line.trim() || []);

/** Each line keeps backticks of its own, so that two commands never read as one. */
function asInlineCode(block: string): string {
  const lines = linesOf(block.replace(/\\\n\s*/g, ''));
  return lines.map((line) => (line.includes('`') ? `\`\` ${line} \`\`` : `\`${line}\``)).join(' ');
}

/** A line that only the page wraps goes on with its sentence. A list item, heading or paragraph starts a new one. */
function sentencesOfProse(prose: string): string[] {
  return prose
    .replace(/^#{1,6}[ \t]+(.*[^\s:]).*$/gm, '\n$1:\n')
    .replace(/^(?:---+|===+)[ \t]*$/gm, '')
    .split(/\n(?=[ \t]{0,12}(?:\n|[-*+|] |\d{1,3}[.)] ))/)
    .map((block) => linesOf(block).join(' '))
    .filter(Boolean)
    .flatMap((block, at, { length }) => {
      const isOpen = at < length - 1 && /[\p{L}\p{N}`)]$/u.test(block);
      return sentencesOf(`${block.replace(/^[-*+] +/, '')}${isOpen ? ';' : ''} `);
    });
}

/** Markdown as one line, in the pieces between which it may be cut. A block of code is one piece. */
const piecesOf = (markdown: string): string[] =>
  markdown
    .split(CODE_BLOCK)
    .flatMap((part, at) => (at % 3 === 0 ? sentencesOfProse(part) : at % 3 === 2 ? `${asInlineCode(part)} ` : []));

const joined = (pieces: string[]): string => pieces.join('').trim();

interface Part {
  label: string;
  pieces: string[];
}

/** The unlabelled text, then each section by usefulness. One that repeats another is left out. */
function partsOf(text: string): Part[] {
  const split = ['', ...text.slice(0, MAX_READ).split(LABEL)];
  const parts = split.flatMap((label, at) => (at % 2 ? [] : { label, pieces: piecesOf(split[at + 1] ?? '') }));
  if (text.length > MAX_READ) parts.at(-1)?.pieces.pop();
  const said = new Set(['']);
  return parts
    .sort((a, b) => LABELS.indexOf(a.label) - LABELS.indexOf(b.label))
    .filter(({ pieces }) => !said.has(joined(pieces)) && said.add(joined(pieces)));
}

const withoutStop = (sentence: string): string => sentence.trim().replace(/[.。;:]$/, '');

export function summaryOf({ title, text }: Pick<Lesson, 'title' | 'text'>): Summary {
  const parts = partsOf(text);
  const leading = parts.splice(0, parts[0]?.label === '' ? 2 : 1);
  const pieces = leading.flatMap((part) => part.pieces);

  const [first = ''] = pieces;
  const words = withoutStop(oneLine(title).replace(/…$/, ''));
  const isHeading = words !== '' && first.startsWith(words) && first.length <= MAX_HEADING;
  if (isHeading) pieces.shift();
  const fix = leadingWithin(pieces, MAX_FIX);

  let room = MAX_DETAILS;
  const details = parts
    .map(({ label, pieces: section }): [string, string] => [label, joined(section)])
    .filter(([, detail]) => withoutStop(detail) !== words && detail.length <= room && (room -= detail.length) >= 0);
  return {
    heading: isHeading ? withoutStop(first) : clip(oneLine(title), MAX_HEADING),
    fix: joined(fix),
    details,
    isCut: fix.length < pieces.length || text.length > MAX_READ,
  };
}

/** The fix and then the other sections, in as many whole sentences as fit `limit`. */
export function summaryText({ heading, fix, details }: Summary, title: string, limit: number): string {
  const opening = heading === withoutStop(title) || heading === title ? [] : [`${heading}. `];
  const sections = details.map(([label, words]) => `${label}: ${words} `);
  return joined(leadingWithin([...opening, ...(fix ? sentencesOf(`${fix} `) : []), ...sections], limit + 1));
}

/** A lesson as one plain paragraph of at most `limit` characters, to stand under its title. */
export function summarise(lesson: Pick<Lesson, 'title' | 'text' | 'platform'>, limit: number): string {
  const notice = lesson.platform ? `(${lesson.platform} only) ` : '';
  return `${notice}${summaryText(summaryOf(lesson), lesson.title, limit - notice.length)}`.trim();
}
