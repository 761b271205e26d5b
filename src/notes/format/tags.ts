import { KINDS, STATUSES, type Kind, type Lesson, type Status } from '../lesson';

/** Nested tags, by which the graph can colour a note. */
export const tagFor = (name: Kind | Exclude<Status, 'active'> | 'topic' | 'project'): string => `casebook/${name}`;

const LESSON_TAGS = new Set([...KINDS, ...STATUSES].map((name) => `casebook/${name}`));

/** The user's own tags and one of Casebook's: the kind of an active lesson, the status of any other. */
export function tagsOf({ kind, status }: Pick<Lesson, 'kind' | 'status'>, present: string[] = []): string[] {
  const wanted = tagFor(status === 'active' ? kind : status);
  const kept = present.filter((tag) => tag === wanted || !LESSON_TAGS.has(tag));
  return kept.includes(wanted) ? kept : [wanted, ...kept];
}
