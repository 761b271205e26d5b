// The top of the sidebar: what the memory did.
import type { Lesson } from '../../notes/lesson';
import type { Projects } from '../../notes/projects';
import { openReview } from '../review/review-view';
import { askToBackfill } from '../setup/backfill-dialog';
import { ago, t } from '../strings';
import { button, pressable, row, section } from '../ui/elements';
import { projectName } from '../ui/project-names';
import { newestFirst } from '../work/lesson-tally';
import type { Ready } from '../work/overview';
import type { Services } from '../work/services';
import type { Use, Week } from '../work/week';
import { drawFirstOf, drawShortList, pickFile, type FileRow } from './short-list';

const lessonRow = ({ title, path }: Lesson, ...notes: (string | false)[]): FileRow => ({
  title,
  path,
  note: notes.filter(Boolean).join(' · '),
});

const learnedRow = (projects: Projects, lesson: Lesson): FileRow =>
  lessonRow(
    lesson,
    t.kinds[lesson.kind],
    projectName(projects, lesson.project),
    lesson.status === 'unconfirmed' && t.statuses.unconfirmed,
  );

const useRow = (projects: Projects, { lesson, count, last: { moment, project, at } }: Use): FileRow =>
  lessonRow(
    lesson,
    moment !== 'start' && moment !== 'guard' && t.moments[moment],
    count > 1 && t.week.times(count),
    ago(Date.parse(at)),
    projectName(projects, project),
  );

const returningRow = (projects: Projects, { lesson, hits }: Week['returning'][number]): FileRow =>
  lessonRow(lesson, hits > 0 ? t.week.hitAgain(hits) : t.week.met(lesson.seen), projectName(projects, lesson.project));

const allLearned = ({ week, noteStore }: Ready): FileRow[] =>
  week.learned.toSorted(newestFirst).map((lesson) => learnedRow(noteStore.projects, lesson));

function drawCounts(parent: HTMLElement, snapshot: Ready, services: Services): void {
  const { week, status, noteStore } = snapshot;
  const el = section(parent, t.week.heading);
  const counts = el.createDiv('casebook-counts');
  for (const name of ['learned', 'stopped', 'recalled'] as const) {
    const all = (): FileRow[] =>
      name === 'learned' ? allLearned(snapshot) : week[name].map((use) => useRow(noteStore.projects, use));
    const tile = counts.createDiv('casebook-count');
    tile.createDiv({ cls: 'casebook-figure', text: week[name].length.toLocaleString() });
    tile.createDiv({ cls: 'casebook-note', text: t.week[name] });
    if (week[name].length > 0) pressable(tile, () => pickFile(services, all()));
  }
  if (week.starts > 0) el.createDiv({ cls: 'casebook-empty casebook-note', text: t.week.starts(week.starts) });
  const { review } = status.lessons;
  if (review > 0)
    row(el, { title: t.week.toReview(review), onPress: () => openReview(services.app) }).addClass('casebook-more');
}

/** After a quiet week, or a backfill of older sessions, the latest lessons stand in. */
function drawLearned(parent: HTMLElement, snapshot: Ready, services: Services): void {
  const { week, tally, noteStore, status } = snapshot;
  if (tally.newest.length === 0 && status.lessons.review > 0) return;
  const total = week.learned.length;
  const el = section(parent, total > 0 ? t.week.learned : t.week.latest);
  const first = tally.newest.slice(0, total || undefined).map((lesson) => learnedRow(noteStore.projects, lesson));
  drawShortList(el, services, { first, total, all: () => allLearned(snapshot) });
  if (first.length > 0) return;
  const empty = el.createDiv('casebook-empty');
  empty.createDiv({ text: t.week.noLessons });
  button(empty, t.commands.backfill, () => askToBackfill(services));
}

export function drawWeek(body: HTMLElement, snapshot: Ready, services: Services): void {
  const parent = body.createDiv('casebook-week');
  const { week, noteStore } = snapshot;
  const drawList = <T>(heading: string, items: T[], toRow: (projects: Projects, item: T) => FileRow): void => {
    if (items.length > 0)
      drawFirstOf(section(parent, heading), services, items, (item) => toRow(noteStore.projects, item));
  };
  drawCounts(parent, snapshot, services);
  drawLearned(parent, snapshot, services);
  drawList(t.week.stopped, week.stopped, useRow);
  drawList(t.week.returning, week.returning, returningRow);
  drawList(t.week.recalled, week.recalled, useRow);
}
