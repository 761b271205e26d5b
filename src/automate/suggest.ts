import { readActivity } from '../machine/activity';
import { openLibrary } from '../notes/library';
import { sameProject } from '../notes/projects';
import { matchesAvoid } from '../recall/guard/match';
import { DAY_MS, localDay } from '../text/dates';
import type { WritableBook } from '../vault/writer';
import { findBrokenLessons } from './find/broken-lessons';
import { findChecksAfterEdits } from './find/checks-after-edits';
import { findFailingCommands } from './find/failing-commands';
import { findRepeatedRequests } from './find/repeated-requests';
import type { Episode } from './history/episode';
import { readHistory, type HistoryOptions } from './history/history';
import { markShown, worthOffering } from './offers';
import { assertNotNewer, REPORT_NOTE } from './prompt-file';
import { formatList, formatReport, type Report } from './report';
import { statisticsOf } from './statistics';
import { countSessions, type Suggestion } from './suggestion';

export type { Report } from './report';
export type { Suggestion } from './suggestion';

/** A lesson that has not been broken for this long has sunk in. */
const REPEAT_DAYS = 60;
const LISTED_IN_A_MESSAGE = 5;

/** Guards and reminders, the findings that the notes have a say in. */
async function findTraps(book: WritableBook, episodes: Episode[]): Promise<Suggestion[]> {
  const since = localDay(new Date(Date.now() - REPEAT_DAYS * DAY_MS));
  const repeats = readActivity(book.machine, since).filter(({ event }) => event === 'repeat');
  const failing = await findFailingCommands(episodes);
  if (failing.length === 0 && repeats.length === 0) return [];

  const library = await openLibrary(book);
  const guards = library.lessons.filter(({ avoid, status }) => avoid.length > 0 && /active|rejected/.test(status));
  const isGuarded = ({ recipe, project }: Suggestion): boolean =>
    recipe.kind === 'guard' &&
    guards.some(
      (guard) =>
        (!guard.project || sameProject(library.projects, guard.project, project?.key)) &&
        guard.avoid.some((avoid) => matchesAvoid(recipe.avoid, avoid)),
    );
  return [...failing, ...(await findBrokenLessons(library, repeats, episodes))].filter((trap) => !isGuarded(trap));
}

/** Analyses the history, without any model call, and writes the report note. */
export async function suggest(book: WritableBook, options: HistoryOptions = {}): Promise<Report> {
  const { episodes, ...read } = await readHistory(book, options);
  const findings = [
    ...(await findRepeatedRequests(episodes)),
    ...(await findChecksAfterEdits(episodes)),
    ...(options.promptOnly ? [] : await findTraps(book, episodes)),
  ];
  const report: Report = {
    ...read,
    mode: read.transcripts > 0 ? 'deep' : 'prompt-only',
    path: REPORT_NOTE,
    prompts: episodes.filter(({ prompt }) => prompt).length,
    sessions: countSessions(episodes),
    suggestions: worthOffering(book, findings),
    statistics: await statisticsOf(episodes),
  };
  await book.writer.update(REPORT_NOTE, (earlier = '') => {
    assertNotNewer(earlier, REPORT_NOTE);
    return formatReport(report);
  });
  markShown(book.machine, report.suggestions);
  return report;
}

/** What `/casebook:suggest` shows. */
export async function suggestMessage(book: WritableBook): Promise<string> {
  const report = await suggest(book);
  const list = formatList(report, LISTED_IN_A_MESSAGE);
  if (report.suggestions.length === 0) return list;
  return `${list}\n\nAll ${report.suggestions.length} are in Casebook/${report.path}. To see their files and install them, use Casebook's sidebar in Obsidian, or run \`casebook suggest install NAME\`.`;
}
