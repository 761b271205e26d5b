/** The ways to state one lesson, shortest first: its title, the title with the fix, and then one more section each. */
export type Wordings = [title: string, withFix: string, ...withDetails: string[]];

/** In characters. */
export interface CharacterBudget {
  total: number;
  /** Past this, further lessons are named by their titles alone, so that many more of them fit. */
  fixes: number;
  /** A longer line waits until every lesson has been named. */
  line: number;
  /** Sections other than the fix are added only while the whole stays below this. */
  details: number;
}

export interface Fitted<T> {
  lesson: T;
  line: string;
  hasFix: boolean;
}

/** One line each for the best of the ranked lessons. A line is never cut: it is one of the lesson's wordings. */
export function fitLessons<T>(ranked: T[], wordingsOf: (lesson: T) => Wordings, budget: CharacterBudget): Fitted<T>[] {
  const chosen: { lesson: T; wordings: Wordings; line: string }[] = [];
  let used = 0;
  for (const lesson of ranked) {
    const wordings = wordingsOf(lesson);
    const [title, withFix] = wordings;
    const line = withFix.length <= budget.line && used + withFix.length < budget.fixes ? withFix : title;
    if (used + line.length >= budget.total) break;
    used += line.length + 1;
    chosen.push({ lesson, wordings, line });
  }

  for (let level = 1; chosen.some(({ wordings }) => level < wordings.length); level++) {
    for (const entry of chosen) {
      const longer = entry.wordings[level];
      if (longer === undefined || entry.line !== entry.wordings[level - 1]) continue;
      const grown = used + longer.length - entry.line.length;
      if (grown > (level === 1 ? budget.total : budget.details)) continue;
      used = grown;
      entry.line = longer;
    }
  }
  return chosen.map(({ lesson, wordings, line }) => ({ lesson, line, hasFix: line.length >= wordings[1].length }));
}

/** The wordings of a line that opens with `title` and goes on with as many of the parts as there is room for. */
export function wordingsFrom(title: string, fix: string, details: string[]): Wordings {
  const upTo = (count: number): string => [fix, ...details.slice(0, count)].filter(Boolean).join(' ');
  return [title, fix ? `${title}: ${fix}` : title, ...details.map((_, at) => `${title}: ${upTo(at + 1)}`)];
}
