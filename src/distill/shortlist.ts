import { pacer } from '../machine/pace';
import type { Lesson } from '../notes/lesson';
import { splitWords } from '../recall/tokens';

const SHORTLIST = 200;

/** How words begin, which stands in for stemming. Korean and Chinese words are about two letters long. */
const beginnings = (text: string): string[] =>
  splitWords(text.toLowerCase()).map((word) => word.slice(0, word >= '\u3041' ? 2 : 5));

/** The lessons whose titles and errors have most in common with a text. Analysing a large library whole takes seconds. */
export async function shortlist(lessons: Lesson[], text: string): Promise<Lesson[]> {
  if (lessons.length <= SHORTLIST) return lessons;
  const pace = pacer();
  const present = new Set(beginnings(text));
  const share = (words: string[]): number => words.filter((word) => present.has(word)).length / (words.length + 1);
  const scored: { lesson: Lesson; score: number }[] = [];
  for (const lesson of lessons) {
    const score = Math.max(share(beginnings(lesson.title)), share(beginnings(lesson.error ?? '')));
    if (score > 0) scored.push({ lesson, score });
    await pace();
  }
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, SHORTLIST)
    .map(({ lesson }) => lesson);
}
