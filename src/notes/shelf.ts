import { byClaimOfName, originalOf, type Withheld } from './copies';
import type { Lesson } from './lesson';

const copyOf = (path: string, original: string): Withheld => ({
  path,
  reason: `It is a copy of ${original}, which is used instead. Move over what you want to keep, then delete the copy.`,
});

/** Of two notes with one id: a copy has the longer name, unless it has been rewritten into another lesson. */
const firstClaim = (a: Lesson, b: Lesson): number =>
  (a.title === b.title ? 0 : Number(a.edited) - Number(b.edited)) || byClaimOfName(a, b);

/**
 * Each lesson once, however many files hold it. Nothing is written, because a rename that sync delivers in two steps
 * looks like a copy for a moment. A copy takes over as soon as its original is gone.
 */
export class Shelf {
  readonly byId = new Map<string, Lesson>();
  readonly copies: Withheld[] = [];
  private list?: Lesson[];
  /** Some note's place depends on another file. */
  private hasRivals = false;

  constructor(notes: Lesson[], exists: (path: string) => boolean) {
    for (const note of notes) {
      const original = originalOf(note.path);
      const rival = this.byId.get(note.id);
      if (original ?? rival) this.hasRivals = true;
      if (original && exists(original)) this.copies.push(copyOf(note.path, original));
      else if (rival) this.settle(rival, note);
      else this.byId.set(note.id, note);
    }
  }

  /** The same array until a lesson changes. */
  get lessons(): Lesson[] {
    return (this.list ??= [...this.byId.values()]);
  }

  /** Takes in a new or edited note. False when that may affect others, so that all must be shelved again. */
  put(before: Lesson | undefined, after: Lesson | undefined): boolean {
    if (this.hasRivals || !after || originalOf(after.path) || this.byId.get(after.id) !== before) return false;
    this.byId.set(after.id, after);
    this.list = undefined;
    return true;
  }

  private settle(a: Lesson, b: Lesson): void {
    const [first, second] = firstClaim(a, b) < 0 ? [a, b] : [b, a];
    this.byId.set(first.id, first);
    if (first.title === second.title) this.copies.push(copyOf(second.path, first.path));
    else this.byId.set(second.path, { ...second, id: second.path, replaces: [] });
  }
}
