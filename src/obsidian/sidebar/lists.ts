import { Keymap } from 'obsidian';
import { openFile } from '../platform/open-file';
import { askToBackfill } from '../setup/backfill-dialog';
import { ago, t } from '../strings';
import { button, row, section, type Action } from '../ui/elements';
import { projectName } from '../ui/project-names';
import { countUp } from '../work/lesson-tally';
import type { Ready } from '../work/overview';
import type { Services } from '../work/services';

const SHOWN = 5;
const PROJECTS_SHOWN = 20;

const opening =
  ({ app }: Services, path: string): Action =>
  (event) =>
    openFile(app, path, Keymap.isModEvent(event));

export function drawNewLessons(parent: HTMLElement, snapshot: Ready, services: Services): void {
  const el = section(parent, t.lists.newLessons);
  const { newest } = snapshot.tally;
  for (const { title, kind, project, path } of newest) {
    const note = `${t.kinds[kind]} · ${projectName(snapshot.noteStore.projects, project)}`;
    row(el, { title, note, onPress: opening(services, path) });
  }
  if (newest.length > 0) return;
  const empty = el.createDiv('casebook-empty');
  empty.createDiv({ text: t.lists.noLessons });
  button(empty, t.commands.backfill, () => askToBackfill(services));
}

export function drawRecalls(parent: HTMLElement, { activity, noteStore }: Ready, services: Services): void {
  const el = section(parent, t.lists.recalled);
  // Every session starts with many lessons, which would push out the ones that were recalled for a reason.
  const recalls = activity
    .slice(-SHOWN * 10)
    .flatMap((entry) =>
      entry.lessons.slice(0, entry.moment === 'start' ? 1 : SHOWN).map((lesson) => ({ ...entry, lesson })),
    );
  for (const { at, event, moment, project, lesson, lessons } of recalls.slice(-SHOWN).reverse()) {
    const why =
      event === 'repeat' ? t.lists.hitAgain : moment === 'start' ? t.lists.atStart(lessons.length) : t.moments[moment];
    const { title, path } = noteStore.byId(lesson.id) ?? lesson;
    const note = `${why} · ${projectName(noteStore.projects, project)} · ${ago(Date.parse(at))}`;
    row(el, { title, note, onPress: opening(services, path) });
  }
  if (recalls.length === 0) el.createDiv({ cls: 'casebook-empty', text: t.lists.noRecalls });
}

/** What came of the latest sources, and why nothing did. */
export function drawSources(parent: HTMLElement, { status }: Ready, services: Services): void {
  const { recent } = status.queue;
  if (recent.length === 0) return;
  const el = section(parent, t.lists.sources);
  for (const { title, path, skipped, lessons, dropped } of recent.slice(0, SHOWN)) {
    const outcome =
      lessons.length > 0 ? t.lists.taught(lessons.length) : [t.distil.noLessons, ...dropped.map(t.reason)].join(' · ');
    row(el, { title, note: skipped ? t.reason(skipped) : outcome, onPress: opening(services, path) });
  }
}

export function drawProjects(parent: HTMLElement, snapshot: Ready, services: Services): void {
  const { projects } = snapshot.noteStore;
  const byName = new Map<string, number>();
  for (const [project, count] of snapshot.tally.byProject) countUp(byName, projectName(projects, project), count);
  if (byName.size === 0) return;
  const el = section(parent, t.lists.projects);
  for (const [title, count] of [...byName].sort((a, b) => b[1] - a[1]).slice(0, PROJECTS_SHOWN)) {
    const hub = projects.find(title)?.path;
    row(el, { title, flair: count.toLocaleString(), onPress: hub === undefined ? undefined : opening(services, hub) });
  }
  if (byName.size > PROJECTS_SHOWN) el.createDiv({ cls: 'casebook-empty', text: t.more(byName.size - PROJECTS_SHOWN) });
}
