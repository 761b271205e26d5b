import { Index } from 'flexsearch';
import { pacer } from '../../machine/pace';
import type { Lesson } from '../../notes/lesson';
import { splitWords, tokenize } from '../../recall/tokens';

/** The rest of a very long note is left to Obsidian's own search. */
const INDEXED_CHARACTERS = 10_000;
/** A consonant or vowel that the Korean keyboard has not yet joined into a syllable. */
const LONE_JAMO = /[\u3131-\u318e]/g;

const asWritten = (text: string): string[] => splitWords(text).map((word) => word.toLowerCase());

/** Words count as written too, because half a word is no prefix of its stem: "migrati" of "migrat". */
function termsOf({ title, triggers, entities, topics, error = '', avoid, text }: Lesson): string {
  const rest = [...triggers, ...entities, ...topics, error, ...avoid, text].join(' ').slice(0, INDEXED_CHARACTERS);
  return [...new Set([title, rest].flatMap((part) => [...asWritten(part), ...tokenize(part)]))].join(' ');
}

/** Search as you type, in memory. Earlier terms rank higher, so that a match in the title comes first. */
export class LessonSearch {
  private readonly index = new Index({ tokenize: 'forward', encode: (terms: string) => terms.split(' ') });
  /** By their number in the index. Removing one there would scan all of it, so an outdated number is only forgotten. */
  private readonly lessons = new Map<number, Lesson>();
  private readonly indexed = new Set<Lesson>();
  private nextNumber = 1;

  /** Reads only the lessons that it has not seen. */
  async update(lessons: Lesson[], signal?: AbortSignal): Promise<void> {
    const current = new Set(lessons);
    for (const [number, lesson] of this.lessons) {
      if (current.has(lesson)) continue;
      this.lessons.delete(number);
      this.indexed.delete(lesson);
    }
    const pace = pacer();
    for (const lesson of lessons) {
      if (signal?.aborted) return;
      if (this.indexed.has(lesson)) continue;
      this.indexed.add(lesson);
      this.lessons.set(this.nextNumber, lesson);
      this.index.add(this.nextNumber++, termsOf(lesson));
      await pace();
    }
  }

  /** The lessons that hold every word of the query, best first. The last word may be unfinished. */
  find(query: string): Lesson[] {
    const words = asWritten(query.replace(LONE_JAMO, ''));
    const unfinished = [...tokenize(words.slice(0, -1).join(' ')), ...words.slice(-1)];
    const readings = new Set([unfinished, tokenize(words.join(' '))].map((terms) => [...new Set(terms)].join(' ')));
    const found = new Set<Lesson>();
    for (const terms of readings) {
      for (const number of terms ? this.index.search(terms, { limit: this.nextNumber }) : []) {
        const lesson = this.lessons.get(Number(number));
        if (lesson) found.add(lesson);
      }
    }
    return [...found];
  }
}
