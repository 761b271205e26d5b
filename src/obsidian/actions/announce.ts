// Tells the user what came of distilling that they asked for.
import { Notice } from 'obsidian';
import { queueLength } from '../../distill/queue/status';
import type { RunReport } from '../../distill/runner/run';
import type { Outcome } from '../../distill/runner/source';
import { openFile } from '../platform/open-file';
import { openSidebar } from '../sidebar/open';
import { t, worded } from '../strings';
import { LONG_NOTICE_MS, pressable, type Action } from '../ui/elements';
import type { Services } from '../work/services';

const TITLES_SHOWN = 6;

export function whyNoLesson({ skipped, dropped }: Outcome): string {
  if (skipped) return t.reason(skipped);
  return [...new Set(dropped)].map(t.reason).join('; ') || t.distil.nothingFound;
}

function whyItStopped({ stopped, failures: [failure] }: RunReport): string | undefined {
  if (stopped?.isBackfillBudget) return t.distil.outOfBudget;
  return stopped ? worded({ code: stopped.reason, message: stopped.message }) : failure && worded(failure);
}

/** `named` is what came of the sources that the user named, if they named any: another run may have taken them. */
export function announce(services: Services, report: RunReport | undefined, named?: Outcome[]): void {
  if (!report) return;
  const outcomes = named ?? report.outcomes;
  const { app, dialogs, overview } = services;
  const fragment = createFragment();
  const say = (text: string): unknown => fragment.createDiv({ text });
  const link = (text: string, action: Action, cls = ''): unknown =>
    pressable(fragment.createDiv(cls).createEl('a', { text }), action);

  const byPath = new Map(outcomes.flatMap(({ lessons }) => lessons).map((lesson) => [lesson.path, lesson]));
  const lessons = [...byPath.values()].map(({ title, path, status }) => ({
    title: status === 'review' ? t.distil.inReview(title) : title,
    choose: () => openFile(app, path),
  }));
  if (lessons.length > 0) say((named ? t.distil.taught : t.distil.learned)(lessons.length));
  else if (outcomes.length > 0) say([t.distil.noLessons, ...new Set(outcomes.map(whyNoLesson))].join(' '));
  for (const { title, choose } of lessons.slice(0, TITLES_SHOWN)) link(title, choose, 'casebook-taught');
  if (lessons.length > TITLES_SHOWN) {
    link(t.more(lessons.length - TITLES_SHOWN), () => dialogs.pick(t.search.placeholder, lessons));
  }

  const stop = whyItStopped(report) ?? (report.busy ? t.distil.busy : undefined);
  const waiting = overview.snapshot.state === 'ready' ? queueLength(overview.snapshot.status.queue) : 0;
  if (stop) say(stop);
  if (waiting > 0 && !report.busy) link(t.distil.stillWaiting(waiting), () => openSidebar(app));
  if (report.unsettled.length > 0) say(t.distil.unsettled(report.unsettled.length));
  new Notice(fragment.hasChildNodes() ? fragment : t.distil.nothing, LONG_NOTICE_MS);
}
