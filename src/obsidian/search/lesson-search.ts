import { Index } from 'flexsearch';
import { pacer } from '../../machine/pace';
import type { Lesson } from '../../notes/lesson';
import { splitWords, tokenize } from '../../recall/tokens';

/** The rest of a very long note is left to Obsidian's own search. */
const INDEXED_CHARACTERS = 10_000;
/** A consonant or vowel that the Korean keyboard has not yet joined into a syllable. */
const LONE_JAMO = /[\u3131-\u318e]/g;

interface Entry {
  lesson: Lesson;
  /** Its words as written, in lower case and each after a space. */
  words: string;
  titleWords: string;
}

const spaced = (words: string[]): string => ['', ...words].join(' ').toLowerCase();

/**
 * Search as you type, in memory. Finished words are looked up by their stems. The word that is still being typed is
 * matched against the words as written: half a word is no prefix of its stem ("migrati" of "migrat"), and an index of
 * every prefix takes several times the memory.
 */
export class LessonSearch {
  private readonly index = new Index({ tokenize: 'strict', encode: (terms: string) => terms.split(' ') });
  /** By their number in the index. Removing one there would scan all of it, so an outdated number is only forgotten. */
  private readonly entries = new Map<number, Entry>();
  private readonly indexed = new Set<Lesson>();
  private nextNumber = 1;

  /** Reads only the lessons that it has not seen. */
  async update(lessons: Lesson[], signal?: AbortSignal): Promise<void> {
    const current = new Set(lessons);
    for (const [number, { lesson }] of this.entries) {
      if (current.has(lesson)) continue;
      this.entries.delete(number);
      this.indexed.delete(lesson);
    }
    const pace = pacer();
    const termsByWord = new Map<string, string[]>();
    for (const lesson of lessons) {
      if (signal?.aborted) return;
      if (!this.indexed.has(lesson)) this.add(lesson, termsByWord);
      await pace();
    }
  }

  /** The best of the accepted lessons that hold every word of the query. The last word may be unfinished. */
  find(query: string, limit: number, accepts: (lesson: Lesson) => boolean): Lesson[] {
    const words = splitWords(query.replace(LONE_JAMO, ''));
    if (words.length === 0) return [];
    const last = spaced(words.slice(-1));
    const [inTitle, inText]: [Lesson[], Lesson[]] = [[], []];
    for (const entry of this.holding(words.slice(0, -1)) ?? this.entries.values()) {
      if (!accepts(entry.lesson)) continue;
      if (entry.titleWords.includes(last)) inTitle.push(entry.lesson);
      else if (inText.length < limit && entry.words.includes(last)) inText.push(entry.lesson);
      if (inTitle.length === limit) return inTitle;
    }
    const byStem = (this.holding(words) ?? []).map(({ lesson }) => lesson).filter(accepts);
    return [...new Set([...inTitle, ...byStem.slice(0, limit), ...inText])].slice(0, limit);
  }

  /** Earlier terms rank higher. Undefined if the words are all like "the", which the index leaves out. */
  private holding(words: string[]): Entry[] | undefined {
    const terms = [...new Set(tokenize(words.join(' ')))].join(' ');
    if (!terms) return undefined;
    const numbers = this.index.search(terms, { limit: this.nextNumber });
    return numbers.map((number) => this.entries.get(Number(number))).filter((entry) => entry !== undefined);
  }

  private add(lesson: Lesson, termsByWord: Map<string, string[]>): void {
    const { title, triggers, entities, topics, error = '', avoid, text } = lesson;
    const rest = [...triggers, ...entities, ...topics, error, ...avoid, text].join(' ').slice(0, INDEXED_CHARACTERS);
    const titleWords = [...new Set(splitWords(title))];
    const words = [...new Set([...titleWords, ...splitWords(rest)])];
    const terms = words.flatMap(
      (word) => termsByWord.get(word) ?? termsByWord.set(word, tokenize(word)).get(word) ?? [],
    );
    this.indexed.add(lesson);
    this.entries.set(this.nextNumber, { lesson, words: spaced(words), titleWords: spaced(titleWords) });
    this.index.add(this.nextNumber++, terms.join(' '));
  }
}
