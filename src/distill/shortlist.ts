import { pacer } from '../machine/pace';
import type { Lesson } from '../notes/lesson';
import type { NoteStore } from '../notes/note-store';
import { similarityRanker } from '../recall/similar';
import { splitWords } from '../recall/tokens';
import { addTo } from '../text/tally';

const SHORTLIST = 200;

/** How words begin, which stands in for stemming. Korean and Chinese words are about two letters long. */
const beginnings = (text: string): string[] =>
  splitWords(text.toLowerCase()).map((word) => word.slice(0, word >= '\u3041' ? 2 : 5));

/**
 * Finds the lessons that are most like a text. Analysing a large note store whole takes seconds, so only those are ranked
 * whose titles and errors have most in common with it. Each lesson is looked at once: keep one for a whole run.
 */
export class Shortlist {
  private readonly rank = similarityRanker();
  /** For each title and error, its lesson and its number of words. */
  private readonly owners: Lesson[] = [];
  private readonly lengths: number[] = [];
  /** For each beginning of a word, the titles and errors that have it. */
  private readonly holders = new Map<string, number[]>();
  private readonly added = new Set<Lesson>();
  private lessons?: Lesson[];

  /** Best first. While no more than `all` lessons are wanted, it gives them all, alike or not. */
  async nearest(
    noteStore: NoteStore,
    isWanted: (lesson: Lesson) => boolean,
    text: string,
    limit: number,
    all = 0,
  ): Promise<Lesson[]> {
    const few: Lesson[] = [];
    for (const lesson of noteStore.lessons) if (isWanted(lesson) && few.push(lesson) > SHORTLIST) break;
    if (few.length <= all) return few;
    if (few.length <= SHORTLIST) return this.rank(few, text, limit);

    await this.add(noteStore.lessons);
    const best = new Set<Lesson>();
    for (const lesson of this.byShareOfWords(text)) {
      if (noteStore.byId(lesson.id) === lesson && isWanted(lesson) && best.add(lesson).size === SHORTLIST) break;
    }
    return this.rank([...best], text, limit);
  }

  private async add(lessons: Lesson[]): Promise<void> {
    if (lessons === this.lessons) return;
    const pace = pacer();
    for (const lesson of lessons.filter((one) => !this.added.has(one))) {
      for (const words of [lesson.title, lesson.error ?? ''].map(beginnings)) {
        for (const word of words) addTo(this.holders, word, this.owners.length);
        this.owners.push(lesson);
        this.lengths.push(words.length);
      }
      this.added.add(lesson);
      await pace();
    }
    this.lessons = lessons;
  }

  /** Also gives the versions of a lesson from before an edit. Shares are rounded to a byte, so that nothing is sorted. */
  private *byShareOfWords(text: string): Generator<Lesson> {
    const shared = new Uint16Array(this.lengths.length);
    for (const word of new Set(beginnings(text))) for (const at of this.holders.get(word) ?? []) shared[at]!++;
    const shares = new Uint8Array(shared.length);
    const occurring = new Uint8Array(256);
    for (let at = 0; at < shares.length; at++) {
      if (shared[at] === 0) continue;
      shares[at] = Math.ceil((255 * shared[at]!) / (this.lengths[at]! + 1));
      occurring[shares[at]!] = 1;
    }
    for (let share = 255; share > 0; share--) {
      if (!occurring[share]) continue;
      for (let at = shares.indexOf(share); at >= 0; at = shares.indexOf(share, at + 1)) yield this.owners[at]!;
    }
  }
}
