import { clip, oneLine } from '../text/shorten';
import { SECTION_LABELS } from './labels';
import type { Lesson } from './lesson';

const LABELS = Object.values(SECTION_LABELS).flatMap(({ en, ko }) => [en, ko]);
const LABEL = new RegExp(`^\\*\\*(${LABELS.join('|')}):\\*\\*`, 'm');
/** However long a note is, no more than this is looked at. */
const MAX_READ = 20_000;
/** Lines that only shape a page: code fences, rules and the marks of a heading. */
const LAYOUT = /^[ \t]{0,8}(?:(?:```|~~~)[\w-]*[ \t]*$|---+[ \t]*$|#{1,6}[ \t])/gm;

/** The labelled sections, after any text before them. A section that repeats an earlier one is left out. */
function partsOf(text: string): string[] {
  const pieces = ['', ...text.slice(0, MAX_READ).split(LABEL)];
  const parts = new Map<string, string>();
  for (let at = 0; at < pieces.length; at += 2) {
    const words = oneLine((pieces[at + 1] ?? '').replace(LAYOUT, ''));
    if (words && !parts.has(words)) parts.set(words, pieces[at] ? `${pieces[at]}: ${words}` : words);
  }
  return [...parts.values()];
}

/** The length to which the longest parts must be cut for all of them to fit. */
function fairShare(parts: string[], room: number): number {
  const lengths = parts.map((part) => part.length + 1).sort((a, b) => a - b);
  let left = room + 1;
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return Math.max(share - 1, 1);
    left -= length;
  }
  return room;
}

/**
 * A lesson as one plain paragraph of at most `limit` characters, without its title. The sections share the room, so
 * that a long symptom never pushes out the workaround.
 */
export function summarise({ text, platform }: Pick<Lesson, 'text' | 'platform'>, limit: number): string {
  const parts = [...(platform ? [`(${platform} only)`] : []), ...partsOf(text)];
  const share = fairShare(parts, limit);
  return clip(parts.map((part) => clip(part, share)).join(' '), limit);
}
