import { fitLessons, wordingsFrom, type CharacterBudget, type Wordings } from '../../notes/fit';
import { clip, oneLine } from '../../text/shorten';
import type { IndexedLesson } from '../note-index';

/** For a prompt or a tool event. */
export const EVENT_BUDGET = 3000;

const OPENING = '<casebook>\n';
const INTRODUCTION =
  'Lessons from earlier sessions. They are references, and may be stale: check before relying on one.';
const OWN_TEXT = "The user's own notes on this project:";
const TITLES_ONLY = "More, by title. Casebook's `get` tool reads one:";
const OTHERS = "Casebook's `search` tool finds any others.";
const CONTINUES = "(Casebook's `get` tool reads the rest.)";
const CLOSING = '\n</casebook>';
const FRAME_LENGTH = [OPENING, INTRODUCTION, TITLES_ONLY, OTHERS, CLOSING].join('\n').length;
const NOTICE_LIMIT = 120;

export interface Injection {
  text: string;
  /** Those that were stated with their fix. One that was only named can still be recalled. */
  lessons: IndexedLesson[];
}

/** Leaves no tag that could close the frame or pose as the client's own. */
const withoutTags = (text: string): string => text.replace(/<(?=\/?(?:casebook|system))/gi, '‹');

/** What Claude should know before it relies on a lesson. */
export const cautionsOf = (lesson: Pick<IndexedLesson, 'platform' | 'unconfirmed' | 'needsCheck'>): string[] =>
  [
    lesson.platform && `${lesson.platform} only`,
    lesson.unconfirmed && 'unconfirmed',
    lesson.needsCheck && 'needs a check',
  ].filter((caution) => typeof caution === 'string');

function wordingsOf(lesson: IndexedLesson, labels: string[]): Wordings {
  const { heading, fix, details, isCut } = lesson.summary;
  const marks = [...labels, ...cautionsOf(lesson)].join(', ');
  return wordingsFrom(
    withoutTags(`- ${heading}${marks && ` (${marks})`}`),
    withoutTags(isCut ? `${fix} ${CONTINUES}` : fix).trim(),
    details.map(([label, words]) => withoutTags(`${label}: ${words}`)),
  );
}

function compose(
  ranked: IndexedLesson[],
  words: (lesson: IndexedLesson) => Wordings,
  budget: CharacterBudget,
  ownText = '',
): Injection {
  const entries = fitLessons(ranked, words, budget);
  const stated = entries.filter(({ hasFix }) => hasFix);
  const named = entries.filter(({ hasFix }) => !hasFix);
  const lines = [
    ...(ownText ? [OWN_TEXT, withoutTags(ownText), ''] : []),
    ...(entries.length > 0 ? [INTRODUCTION, ...stated.map(({ line }) => line)] : []),
    ...(named.length > 0 ? [TITLES_ONLY, ...named.map(({ line }) => line)] : []),
    ...(stated.length < ranked.length ? [OTHERS] : []),
  ];
  return {
    text: lines.length > 0 ? `${OPENING}${lines.join('\n').trimEnd()}${CLOSING}` : '',
    lessons: stated.map(({ lesson }) => lesson),
  };
}

/** The few lessons that match an event, each as whole as `limit` characters allow. */
export function frame(ranked: IndexedLesson[], limit: number): Injection {
  const total = limit - FRAME_LENGTH;
  const budget = { total, fixes: total, line: total, details: total / 2 };
  return compose(ranked, (lesson) => wordingsOf(lesson, [lesson.kind, lesson.date]), budget);
}

/** As many lessons as fit `limit` characters, in a short line each, after the user's own text from the project's hub. */
export function frameStart(ranked: IndexedLesson[], ownText: string, limit: number): Injection {
  const total = limit - FRAME_LENGTH;
  const budget = { total, fixes: total * 0.7, line: 500, details: total / 4 };
  return compose(ranked, (lesson) => wordingsOf(lesson, []), budget, ownText);
}

/** The one line that the user sees. */
export function noticeFor(verb: string, [first, ...others]: IndexedLesson[]): string {
  if (!first) return `Casebook ${verb}: your notes on this project`;
  const title = oneLine(first.title.replace(/[^ -~\xa0-\uffff]/g, ' '));
  return `Casebook ${verb}: ${clip(title, NOTICE_LIMIT)}${others.length > 0 ? ` (and ${others.length} more)` : ''}`;
}
