import { pacer } from '../machine/pace';
import type { Lesson } from '../notes/lesson';
import type { Library } from '../notes/library';
import { similarityRanker } from '../recall/similar';
import { splitWords } from '../recall/tokens';
import { addTo } from '../text/tally';

const SHORTLIST = 200;

/** How words begin, which stands in for stemming. Korean and Chinese words are about two letters long. */
const beginnings = (text: string): string[] =>
  splitWords(text.toLowerCase()).map((word) => word.slice(0, word >= '\u3041' ? 2 : 5));

interface Field {
  lesson: Lesson;
  words: number;
}

/**
 * Finds the lessons that are most like a text. Analysing a large library whole takes seconds, so only those are ranked
 * whose titles and errors have most in common with it. Each lesson is looked at once: keep one for a whole run.
 */
export class Shortlist {
  private readonly rank = similarityRanker();
  private readonly fields: Field[] = [];
  /** For each beginning of a word, the places in `fields` that have it. */
  private readonly holders = new Map<string, number[]>();
  private readonly added = new Set<Lesson>();
  private lessons?: Lesson[];

  /** Best first. While no more than `all` lessons are wanted, it gives them all, alike or not. */
  async nearest(
    library: Library,
    isWanted: (lesson: Lesson) => boolean,
    text: string,
    limit: number,
    all = 0,
  ): Promise<Lesson[]> {
    const few: Lesson[] = [];
    for (const lesson of library.lessons) if (isWanted(lesson) && few.push(lesson) > SHORTLIST) break;
    if (few.length <= all) return few;
    if (few.length <= SHORTLIST) return this.rank(few, text, limit);

    await this.add(library.lessons);
    const best = new Set<Lesson>();
    for (const lesson of this.byShareOfWords(text)) {
      if (library.byId(lesson.id) === lesson && isWanted(lesson) && best.add(lesson).size === SHORTLIST) break;
    }
    return this.rank([...best], text, limit);
  }

  private async add(lessons: Lesson[]): Promise<void> {
    if (lessons === this.lessons) return;
    const pace = pacer();
    for (const lesson of lessons.filter((one) => !this.added.has(one))) {
      for (const words of [lesson.title, lesson.error ?? ''].map(beginnings)) {
        for (const word of words) addTo(this.holders, word, this.fields.length);
        this.fields.push({ lesson, words: words.length });
      }
      this.added.add(lesson);
      await pace();
    }
    this.lessons = lessons;
  }

  /** Also gives the versions of a lesson from before an edit. Few shares differ, so they are grouped and not sorted. */
  private *byShareOfWords(text: string): Generator<Lesson> {
    const shared = new Uint32Array(this.fields.length);
    for (const word of new Set(beginnings(text))) for (const at of this.holders.get(word) ?? []) shared[at]!++;
    const byShare = new Map<number, Lesson[]>();
    shared.forEach((count, at) => {
      if (count > 0) addTo(byShare, count / (this.fields[at]!.words + 1), this.fields[at]!.lesson);
    });
    for (const [, lessons] of [...byShare].sort(([a], [b]) => b - a)) yield* lessons;
  }
}
