import { whyNoLesson } from '../actions/announce';
import { t } from '../strings';
import { section } from '../ui/elements';
import { projectName } from '../ui/project-names';
import { countUp } from '../work/lesson-tally';
import type { Ready } from '../work/overview';
import type { Services } from '../work/services';
import { drawFirstOf } from './short-list';

const PROJECTS_SHOWN = 8;

/** What came of the latest sources, and why nothing did. */
export function drawSources(parent: HTMLElement, { status }: Ready, services: Services): void {
  const { recent } = status.queue;
  if (recent.length === 0) return;
  drawFirstOf(section(parent, t.lists.sources), services, recent, (outcome) => {
    const { title, path, lessons } = outcome;
    return {
      title,
      path,
      note: lessons.length > 0 ? t.lists.taught(lessons.length) : `${t.distil.noLessons} ${whyNoLesson(outcome)}`,
    };
  });
}

export function drawProjects(parent: HTMLElement, snapshot: Ready, services: Services): void {
  const { projects } = snapshot.noteStore;
  const byName = new Map<string, number>();
  for (const [project, count] of snapshot.tally.byProject) countUp(byName, projectName(projects, project), count);
  if (byName.size === 0) return;
  drawFirstOf(
    section(parent, t.lists.projects),
    services,
    [...byName].sort((a, b) => b[1] - a[1]),
    ([title, count]) => ({ title, flair: count.toLocaleString(), path: projects.find(title)?.path }),
    PROJECTS_SHOWN,
  );
}
