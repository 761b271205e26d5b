import type { FoundLesson, FullLesson } from './lookup';

const labels = ({ kind, project, date, cautions }: Omit<FoundLesson, 'summary'>): string =>
  [kind, project ?? 'every project', date, ...cautions].join(', ');

/** For the command line and the MCP tools alike. */
export function formatFound(lessons: FoundLesson[]): string {
  if (lessons.length === 0) return 'No lesson matches.';
  const entry = (lesson: FoundLesson): string =>
    [`${lesson.title} (${labels(lesson)})`, lesson.summary, lesson.path].filter(Boolean).join('\n  ');
  return lessons.map(entry).join('\n\n');
}

export function formatLesson(lesson: FullLesson): string {
  const details = Object.entries({
    Avoid: lesson.avoid.join(', '),
    Error: lesson.error,
    Files: lesson.files.join(', '),
    Sources: lesson.sources.join(', '),
    Note: lesson.path,
  }).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
  const quotes = lesson.quotes.map((quote) => `> ${quote}`);
  const parts = [`# ${lesson.title} (${labels(lesson)})`, lesson.text, quotes.join('\n'), details.join('\n')];
  return parts.filter(Boolean).join('\n\n');
}
