import { pacer } from '../../machine/pace';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import { appliesIn } from '../projects';
import { isLinkable } from './link';

const MAX_RELATIVES = 3;
/** A term that more lessons share says little about any two of them, and would make the search slow. */
const MAX_SHARERS = 200;

type Subject = Pick<Lesson, 'id' | 'project' | 'topics' | 'entities' | 'files' | 'replaces'>;

const subjectTerms = ({ topics, entities, files }: Subject): Set<string> =>
  new Set([...topics, ...entities, ...files].map((term) => term.toLowerCase()));

export interface Relatives {
  add(lesson: Lesson): void;
  /** The active lessons, global or of its own project, that share the most and the rarest topics, entities and files. */
  of(subject: Subject): Lesson[];
}

export async function findRelatives(noteStore: NoteStore): Promise<Relatives> {
  const sharers = new Map<string, Lesson[]>();

  function add(lesson: Lesson): void {
    if (lesson.status !== 'active' || !isLinkable(lesson.path)) return;
    for (const term of subjectTerms(lesson)) {
      const lessons = sharers.get(term);
      if (lessons) lessons.push(lesson);
      else sharers.set(term, [lesson]);
    }
  }

  function of(subject: Subject): Lesson[] {
    const closeness = new Map<Lesson, number>();
    for (const term of subjectTerms(subject)) {
      const lessons = sharers.get(term) ?? [];
      if (lessons.length > MAX_SHARERS) continue;
      for (const lesson of lessons) closeness.set(lesson, (closeness.get(lesson) ?? 0) + 1 / lessons.length);
    }
    return [...closeness]
      .filter(([{ id }]) => id !== subject.id && !subject.replaces.includes(id))
      .filter(([lesson]) => appliesIn(noteStore.projects, lesson, subject.project))
      .sort(([a, near], [b, far]) => far - near || (a.id < b.id ? -1 : 1))
      .slice(0, MAX_RELATIVES)
      .map(([lesson]) => lesson);
  }

  const pace = pacer();
  for (const lesson of noteStore.lessons) {
    add(lesson);
    await pace();
  }
  return { add, of };
}
