import { Index } from 'flexsearch';
import { pacer } from '../../machine/pace';
import type { Lesson } from '../../notes/lesson';
import { splitWords, stemsOf, tokenize } from '../../recall/tokens';
import { isKorean, KoreanIndex } from './korean-index';
import { PrefixIndex } from './prefix-index';

/** The rest of a very long note is left to Obsidian's own search. */
const INDEXED_CHARACTERS = 10_000;
/** A consonant or vowel that the Korean keyboard has not yet joined into a syllable. */
const LONE_JAMO = /[\u3131-\u318e]/g;

/** A consonant at the very end is the start of the next syllable. */
function queryWords(query: string): string[] {
  const words = splitWords(query.replace(LONE_JAMO, ''));
  const [, syllable, consonant] = /([가-힣])?([ㄱ-ㅎ])$/.exec(query) ?? [];
  if (consonant) words.push((syllable ? (words.pop() ?? '') : '') + consonant);
  return words;
}

/**
 * Search as you type, in memory. Finished words are looked up by their stems. The word that is still being typed is
 * matched against the words as written: half a word is no prefix of its stem ("migrati" of "migrat"), and an index of
 * every prefix takes several times the memory.
 */
export class LessonSearch {
  private readonly index = new Index({ tokenize: 'strict', encode: (terms: string) => terms.split(' ') });
  private readonly titleWords = new PrefixIndex();
  private readonly allWords = new PrefixIndex();
  private readonly koreanTitles = new KoreanIndex();
  private readonly koreanTexts = new KoreanIndex();
  /** By their number in the indexes. Removing one there would scan all of it, so an outdated number is only forgotten. */
  private readonly entries = new Map<number, Lesson>();
  private readonly indexed = new Set<Lesson>();
  private nextNumber = 1;

  /** Reads only the lessons that it has not seen. */
  async update(lessons: Lesson[], signal?: AbortSignal): Promise<void> {
    const current = new Set(lessons);
    for (const [number, lesson] of this.entries) {
      if (current.has(lesson)) continue;
      this.entries.delete(number);
      this.indexed.delete(lesson);
      for (const index of [this.titleWords, this.allWords, this.koreanTitles, this.koreanTexts]) index.forget(number);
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
    const words = queryWords(query);
    const last = words.at(-1);
    if (last === undefined) return [];
    const [isInTitle, isInText] = isKorean(last)
      ? [this.koreanTitles.holding(last), this.koreanTexts.holding(stemsOf(last.replace(LONE_JAMO, ''))[0] ?? last)]
      : [this.titleWords.startingWith(last), this.allWords.startingWith(last)];
    const finished = words.slice(0, -1);
    const koreanTests = stemsOf(finished.filter(isKorean).join(' ')).map((stem) => this.koreanTexts.holding(stem));
    const [inTitle, inText]: [Lesson[], Lesson[]] = [[], []];
    for (const number of this.holding(finished.filter((word) => !isKorean(word))) ?? this.entries.keys()) {
      const lesson = this.entries.get(number);
      if (!lesson || !accepts(lesson) || !koreanTests.every((holds) => holds(number))) continue;
      if (isInTitle(number)) inTitle.push(lesson);
      else if (inText.length < limit && isInText(number)) inText.push(lesson);
      if (inTitle.length === limit) return inTitle;
    }
    const byStem: Lesson[] = [];
    for (const number of this.holding(splitWords(query.replace(LONE_JAMO, ''))) ?? []) {
      const lesson = this.entries.get(number);
      if (lesson && accepts(lesson) && byStem.push(lesson) === limit) break;
    }
    return [...new Set([...inTitle, ...byStem, ...inText])].slice(0, limit);
  }

  /** Earlier terms rank higher. Undefined if the words are all like "the", which the index leaves out. */
  private holding(words: string[]): number[] | undefined {
    const terms = [...new Set(tokenize(words.join(' ')))].join(' ');
    if (!terms) return undefined;
    return this.index.search(terms, { limit: this.nextNumber }) as number[];
  }

  private add(lesson: Lesson, termsByWord: Map<string, string[]>): void {
    const { title, appliesWhen, entities, topics, error = '', avoid, text } = lesson;
    const rest = [...appliesWhen, ...entities, ...topics, error, ...avoid, text].join(' ').slice(0, INDEXED_CHARACTERS);
    const titleWords = splitWords(title);
    const inOrder = [...titleWords, ...splitWords(rest)];
    const words = [...new Set(inOrder)];
    const terms = words.flatMap(
      (word) => termsByWord.get(word) ?? termsByWord.set(word, tokenize(word)).get(word) ?? [],
    );
    this.indexed.add(lesson);
    const number = this.nextNumber++;
    this.entries.set(number, lesson);
    this.titleWords.add(number, titleWords);
    this.allWords.add(
      number,
      words.filter((word) => !isKorean(word)),
    );
    this.koreanTitles.add(number, titleWords);
    this.koreanTexts.add(number, inOrder);
    this.index.add(number, terms.join(' '));
  }
}
