import { ProgressBarComponent, setIcon } from 'obsidian';
import { queueLength } from '../../distill/queue/status';
import { dollars } from '../../models/prices';
import { setPaused } from '../actions/capture';
import { distilNow } from '../actions/distil';
import { ago, t } from '../strings';
import { button, row } from '../ui/elements';
import type { Ready } from '../work/overview';
import type { Services } from '../work/services';
import { alertsOf } from './alerts';

function drawDetails(el: HTMLElement, { status }: Ready, services: Services): void {
  const { paused, lastCapture, spend, counts, queue } = status;
  const { health } = t;
  const waiting = queueLength(queue);
  row(el, { title: health.capture, flair: paused ? health.paused : health.on });
  row(el, { title: health.lastCapture, flair: lastCapture ? ago(Date.parse(lastCapture)) : health.never });
  row(el, { title: health.queue, flair: waiting > 0 ? health.waiting(waiting) : health.empty });
  if (queue.unsettled.length > 0) row(el, { title: health.editing, flair: String(queue.unsettled.length) });
  row(el, { title: health.stopped, flair: String(counts.commandsStopped) });
  row(el, { title: health.repeats, flair: String(counts.repeats) });
  row(el, { title: health.spend, flair: health.spendOf(dollars(spend.today), dollars(spend.cap)) });
  new ProgressBarComponent(el.createDiv('casebook-meter')).setValue(
    Math.min(100, (100 * spend.today) / spend.cap || 0),
  );
  const buttons = el.createDiv('casebook-line casebook-buttons');
  button(buttons, t.commands.distil, () => distilNow(services));
  button(buttons, paused ? health.resume : health.pause, () => setPaused(services, !paused));
}

/** One line while all is well. It opens by itself when something is not, unless the user has folded it. */
export class Health {
  private isOpen?: boolean;

  readonly draw = (parent: HTMLElement, snapshot: Ready, services: Services): void => {
    const { paused, queue, spend } = snapshot.status;
    const { health } = t;
    const isWell = alertsOf(snapshot).length === 0;
    const waiting = queueLength(queue) + queue.unsettled.length;
    const state = paused ? t.statusBar.paused : isWell ? health.well : health.unwell;
    const el = parent.createEl('section', {
      cls: 'casebook-section casebook-health',
      attr: { 'aria-label': health.heading },
    });
    let isOpen = this.isOpen ?? !isWell;
    const line = row(el, {
      title: waiting > 0 ? `${state} · ${health.waiting(waiting)}` : state,
      flair: health.spendOf(dollars(spend.today), dollars(spend.cap)),
      onPress: () => {
        this.isOpen = isOpen = !isOpen;
        fold();
      },
    });
    const chevron = line.createDiv({ cls: 'casebook-chevron', prepend: true });
    const details = el.createDiv();
    const fold = (): void => {
      line.setAttr('aria-expanded', String(isOpen));
      setIcon(chevron, isOpen ? 'chevron-down' : 'chevron-right');
      details.empty();
      if (isOpen) drawDetails(details, snapshot, services);
    };
    fold();
  };
}
