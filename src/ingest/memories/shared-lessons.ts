// The block of lessons that `casebook project share` keeps in a repository, as it is read back.
import { CasebookError } from '../../text/errors';
import { contentHash } from '../../text/hash';
import { plain } from '../../text/inert';
import { asChoice } from '../../vault/values';
import { fencedLines } from '../formats/markup';
import type { Memory } from './memory';

export const OPENING = '<!-- casebook: shared lessons. `casebook project share` updates this block. -->';
export const CLOSING = '<!-- /casebook: shared lessons -->';

/** Claude Code leaves out a comment that stands alone, so a session does not pay for these. */
const MARKER = /^<!-- (\w+) ([\da-f]{8}) ([\da-f]{4}) -->$/;
const ENTRY = /^[-*] (?:\*\*(.+?)\*\*(?: \(([^()\n]+) only\))?(?::\s|$))?([^]*)/m;
const LABELLED = /^ *_([^_:\n]{1,20}):_ /gm;

/** A lesson, or a paragraph that somebody typed between the lessons. */
export interface SharedItem {
  text: string;
  /** `mark` stands for the note that it came from, and `checksum` for the words that were written then. */
  marker?: { kind: string; mark: string; checksum: string };
}

export interface SharedBlock {
  /** The lines of its two comments, counted from 0. */
  firstLine: number;
  lastLine: number;
  items: SharedItem[];
}

/** A note's id may be its path, which is not to be published. */
export const markOf = (noteId: string): string => contentHash(noteId).slice(0, 8);

/** Without spaces, emphasis and escapes, so that a Markdown formatter does not count as an edit. */
export const wordsChecksum = (text: string): string => contentHash(text.replace(/[\s*_\\]/g, '')).slice(0, 4);

export const formatItem = ({ text, marker }: SharedItem): string =>
  marker ? `<!-- ${marker.kind} ${marker.mark} ${marker.checksum} -->\n\n${text}` : text;

export const headingOfItem = ({ text }: SharedItem): string | undefined => ENTRY.exec(text)?.[1];

function itemsIn(lines: string[]): SharedItem[] {
  const fenced = fencedLines(lines);
  const items: SharedItem[] = [{ text: '' }];
  lines.forEach((line, at) => {
    const last = items.at(-1) ?? { text: '' };
    const [, kind, mark = '', checksum = ''] = MARKER.exec(line.trim()) ?? [];
    const isStart = !fenced[at - 1] && (/^[-*] /.test(line) || (/^\S/.test(line) && !lines[at - 1]?.trim()));
    if (kind) items.push({ text: '', marker: { kind, mark, checksum } });
    else if (isStart && last.text.trim()) items.push({ text: line });
    else last.text += `\n${line}`;
  });
  return items.flatMap((item) => (item.text.trim() ? { ...item, text: item.text.trim() } : []));
}

/** For a text with `\n` line ends. Undefined if it has no such block, or only shows one as code. */
export function parseSharedBlock(text: string): SharedBlock | undefined {
  if (!text.includes(OPENING)) return undefined;
  const lines = text.split('\n');
  const fenced = fencedLines(lines);
  const first = lines.findIndex((line, at) => line.trim() === OPENING && !fenced[at]);
  if (first < 0) return undefined;
  const last = lines.findIndex((line, at) => at > first && line.trim() === CLOSING);
  if (last < 0 || /^(?:<{7}|>{7}) /m.test(text)) {
    throw new CasebookError(
      'bad-shared-file',
      'The shared lessons have a merge conflict, or have lost their closing comment. Fix the file first.',
    );
  }
  return { firstLine: first, lastLine: last, items: itemsIn(lines.slice(first + 1, last)) };
}

/** Every list item is a lesson, also one that was added by hand. */
export function readSharedLessons({ items }: SharedBlock): Memory[] {
  return items.flatMap(({ text, marker }): Memory[] => {
    const entry = ENTRY.exec(text);
    if (entry?.index !== 0) return [];
    const [, heading, only = '', rest = ''] = entry.map((part?: string) => part && plain(part));
    const title = heading ?? rest.split(/(?<=\.) |\n/, 1)[0] ?? '';
    const body = rest.replace(LABELLED, '\n**$1:** ').replace(/^ {2}/gm, '').trim();
    return [
      {
        kind: asChoice(marker?.kind, ['gotcha', 'feedback', 'procedure'] as const) ?? 'knowledge',
        title,
        sections: { text: body || title },
        scope: 'project',
        shared: { mark: marker?.mark, only: only.split(', ') },
      },
    ];
  });
}
