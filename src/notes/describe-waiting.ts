import { clip, oneLine, printable } from '../text/shorten';
import { explainDoubt } from './doubts';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';
import { summarise } from './summary';
import { replacedBy } from './supersession';

export const scopeName = ({ project }: Lesson): string => project ?? 'every project';

/** What the user needs to decide on a lesson, as plain text. `label` is what they call it by. */
export function describeWaiting(noteStore: NoteStore, lesson: Lesson, label: string): string {
  return [
    `${label} ${lesson.title} (${lesson.kind}, ${scopeName(lesson)})`,
    summarise(lesson, 400),
    ...lesson.quotes.slice(0, 1).map((quote) => `Quote: ${clip(oneLine(quote), 300)}`),
    ...replacedBy(noteStore, lesson).map((old) => `Would replace: ${old.title} (${scopeName(old)})`),
    lesson.reviewReason && `Waits because: ${explainDoubt(lesson)}`,
  ]
    .flatMap((line) => (line ? printable(line) : []))
    .join('\n    ');
}
