import type { Lesson } from '../../notes/lesson';
import { summarise } from '../../notes/summary';
import { localDay } from '../../text/dates';
import { clip } from '../../text/shorten';
import { baseName } from '../../vault/links';
import type { FileEntry } from '../../vault/listing';
import { analyse, splitWords } from '../tokens';
import { fileKey, keyOf, termOf, type IndexedLesson } from './format';

/** Five of these, with their titles, fit the 3,000 characters of one injection. */
const SUMMARY_LENGTH = 420;
const TITLE_LENGTH = 200;
/** A longer note is found by its beginning. */
const MAX_TEXT = 100_000;
const MAX_PHRASE_WORDS = 1500;
const HEADING_WEIGHT = 2;
/** A reader does not see it, and it would make "docs" and "github" look like words that every note is about. */
const LINK_TARGET = /\]\(https?:[^\s()]{1,500}\)/g;

/** Everything that the index keeps of one lesson. */
export interface Description {
  record: IndexedLesson;
  /** How often each term occurs. */
  counts: Map<number, number>;
  /** The terms of the title and of the properties that say when it applies. */
  heading: Set<number>;
  length: number;
  /** The error, then the other fields, with a zero after each. */
  words: number[];
  keys: number[];
}

function keysOf(lesson: Lesson): number[] {
  const isStanding = lesson.project !== undefined || lesson.kind === 'feedback' || lesson.pinned;
  return [
    ...[lesson.id, lesson.title, baseName(lesson.path)].map((name) => keyOf('name', name)),
    ...lesson.files.map(fileKey),
    ...(lesson.avoid.length > 0 ? [keyOf('guard')] : []),
    ...(isStanding ? [keyOf('start')] : []),
  ];
}

/** The function that it returns remembers each word that it has stemmed, so use one for a whole batch. */
export function describer(): (lesson: Lesson, file: FileEntry) => Description {
  const known = new Map<string, { stem: number; terms: number[] }>();
  function termsOf(written: string): { stem: number; terms: number[] } {
    let found = known.get(written);
    if (!found) {
      const { stem, parts, isStop } = analyse(written);
      known.set(written, (found = { stem: termOf(stem), terms: isStop ? [] : [stem, ...parts].map(termOf) }));
    }
    return found;
  }

  return (lesson, file) => {
    const { id, title, kind, project, platform, avoid, error, seen, seenAt, pinned, needsCheck } = lesson;
    const description: Description = {
      record: {
        ...{ ...file, id, kind, project, platform, avoid, error, seen, seenAt, pinned, needsCheck },
        title: clip(title, TITLE_LENGTH),
        summary: summarise(lesson, SUMMARY_LENGTH),
        date: lesson.lastSeen || localDay(new Date(file.modified)),
      },
      counts: new Map(),
      heading: new Set(),
      length: 0,
      words: [],
      keys: keysOf(lesson),
    };

    function add(field: string, weight: number): void {
      for (const written of splitWords(field.slice(0, MAX_TEXT))) {
        const { stem, terms } = termsOf(written);
        if (description.words.length < MAX_PHRASE_WORDS) description.words.push(stem);
        if (terms.length > 0) description.length += weight;
        for (const term of terms) {
          description.counts.set(term, (description.counts.get(term) ?? 0) + weight);
          if (weight === HEADING_WEIGHT) description.heading.add(term);
        }
      }
      description.words.push(0);
    }
    add(error ?? '', 1);
    for (const field of [title, ...lesson.triggers, ...lesson.entities]) add(field, HEADING_WEIGHT);
    for (const field of [lesson.text.replace(LINK_TARGET, ']'), ...lesson.topics, ...lesson.files.map(baseName)]) add(field, 1);
    return description;
  };
}
