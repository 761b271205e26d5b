import { ProgressBarComponent } from 'obsidian';
import { dollars } from '../../models/prices';
import type { Status } from '../../setup/status';
import { distilNow, togglePause } from '../actions/distil';
import { openReview } from '../review/review-view';
import { ago, t } from '../strings';
import { row, section } from '../ui/elements';
import type { Ready } from '../work/overview';
import type { Services } from '../work/services';

export const queueLength = ({ queue }: Status): number =>
  queue.waiting.reduce((sum, { count }) => sum + count, queue.parked.length);

export function drawHealth(parent: HTMLElement, { status }: Ready, services: Services): void {
  const { paused, lastCapture, lessons, spend, counts } = status;
  const { health } = t;
  const waiting = queueLength(status);
  const el = section(parent, health.heading);
  el.addClass('casebook-health');
  row(el, {
    title: health.capture,
    flair: paused ? health.paused : health.on,
    onPress: () => togglePause(services),
    hint: t.commands.pause,
  });
  row(el, { title: health.lastCapture, flair: lastCapture ? ago(Date.parse(lastCapture)) : health.never });
  row(el, {
    title: health.queue,
    flair: waiting > 0 ? health.waiting(waiting) : health.empty,
    onPress: () => distilNow(services),
    hint: t.commands.distil,
  });
  row(el, { title: health.toReview, flair: String(lessons.review), onPress: () => openReview(services.app) });
  row(el, { title: health.stopped, flair: String(counts.commandsStopped) });
  row(el, { title: health.repeats, flair: String(counts.repeats) });
  row(el, { title: health.spend, flair: health.spendOf(dollars(spend.today), dollars(spend.cap)) });
  new ProgressBarComponent(el.createDiv('casebook-meter')).setValue(
    Math.min(100, (100 * spend.today) / spend.cap || 0),
  );
}
