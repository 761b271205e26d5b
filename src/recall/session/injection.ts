import { clip, oneLine } from '../../text/shorten';
import type { IndexedLesson } from '../note-index';

/** For a prompt or a tool event. */
export const EVENT_BUDGET = 3000;
/** Past 10,000 characters Claude Code replaces a hook's output with a short preview. */
export const START_BUDGET = 6000;

const OPENING =
  '<casebook>\nLessons from earlier sessions. They are dated references, and may be stale: check before relying on one.\n';
const CLOSING = '</casebook>';
const TITLE_LIMIT = 200;
const ENTRY_LIMIT = 570;
const NOTICE_LIMIT = 120;

export interface Injection {
  text: string;
  /** Those that fitted. */
  lessons: IndexedLesson[];
}

/** One line, with no tag left that could close the frame or pose as the client's own. */
function entryFor({ title, kind, date, summary }: IndexedLesson): string {
  const entry = `- ${clip(title, TITLE_LIMIT)} (${kind}, ${date})${summary && `: ${summary}`}`;
  return `${clip(oneLine(entry).replace(/<(?=\/?(?:casebook|system))/gi, '‹'), ENTRY_LIMIT)}\n`;
}

/** Frames as many of the ranked lessons as the budget allows. */
export function frame(ranked: IndexedLesson[], budget: number): Injection {
  const lessons: IndexedLesson[] = [];
  let text = OPENING;
  for (const lesson of ranked) {
    const entry = entryFor(lesson);
    if (text.length + entry.length + CLOSING.length > budget) break;
    text += entry;
    lessons.push(lesson);
  }
  return { text: lessons.length > 0 ? text + CLOSING : '', lessons };
}

/** The one line that the user sees. */
export function noticeFor(verb: string, lessons: IndexedLesson[]): string {
  const more = lessons.length > 1 ? ` (and ${lessons.length - 1} more)` : '';
  const title = oneLine((lessons[0]?.title ?? '').replace(/\p{Cc}/gu, ' '));
  return `Casebook ${verb}: ${clip(title, NOTICE_LIMIT)}${more}`;
}
