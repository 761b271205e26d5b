import { clip, oneLine } from '../text/shorten';
import { SECTION_LABELS } from './format/labels';
import type { Lesson, Platform } from './lesson';

export const LABELS = Object.values(SECTION_LABELS).flatMap(({ en, ko }) => [en, ko]);
const LABEL = new RegExp(`^\\*\\*(${LABELS.join('|')}):\\*\\*`, 'm');
/** However long a note is, no more than this is looked at. */
const MAX_READ = 20_000;
/** Lines that only shape a page: code fences, rules and the marks of a heading. */
const LAYOUT = /^[ \t]{0,8}(?:(?:```|~~~)[\w-]*[ \t]*$|---+[ \t]*$|#{1,6}[ \t])/gm;

type Summarised = Pick<Lesson, 'text' | 'platform'>;

export const platformNotice = (platform: Platform): string => `(${platform} only)`;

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

/** The parts of a lesson's summary, each with what was left out at its end. */
export function summaryParts({ text, platform }: Summarised, limit: number): { shown: string; cut: string }[] {
  const parts = [...(platform ? [platformNotice(platform)] : []), ...partsOf(text)];
  const share = fairShare(parts, limit);
  return parts.map((part) => {
    const shown = clip(part, share);
    return { shown, cut: shown === part ? '' : part.slice(shown.length - 1) };
  });
}

/**
 * A lesson as one plain paragraph of at most `limit` characters, without its title. The sections share the room, so
 * that a long symptom never pushes out the workaround.
 */
export function summarise(lesson: Summarised, limit: number): string {
  const parts = summaryParts(lesson, limit).map(({ shown }) => shown);
  return clip(parts.join(' '), limit);
}
