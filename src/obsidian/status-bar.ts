import { setIcon, setTooltip, type Plugin } from 'obsidian';
import { queueLength } from '../distill/queue/status';
import { alertsOf } from './sidebar/alerts';
import { openSidebar } from './sidebar/open';
import { t } from './strings';
import { pressable } from './ui/elements';
import type { Services } from './work/services';

function describe({ overview: { snapshot }, jobs }: Services): { icon: string; text: string } {
  const { statusBar } = t;
  if (snapshot.state === 'loading') return { icon: 'book-marked', text: 'Casebook' };
  if (snapshot.state !== 'ready') return { icon: 'unplug', text: statusBar[snapshot.state] };
  // Whatever else is going on, a pause must never be out of sight.
  if (snapshot.status.paused) return { icon: 'pause', text: statusBar.paused };
  const [job] = jobs.shown;
  if (job) return { icon: 'loader', text: job.total > 0 ? `${job.label} ${job.done}/${job.total}` : job.label };
  if (alertsOf(snapshot).some(({ isError }) => isError)) return { icon: 'triangle-alert', text: statusBar.broken };
  const waiting = queueLength(snapshot.status.queue);
  return { icon: 'book-marked', text: waiting > 0 ? statusBar.waiting(waiting) : 'Casebook' };
}

export function addStatusBar(plugin: Plugin, services: Services): void {
  const { app, jobs, overview } = services;
  const item = plugin.addStatusBarItem();
  item.addClass('mod-clickable', 'casebook-status');
  const [iconEl, textEl] = [item.createSpan('status-bar-item-icon'), item.createSpan()];
  pressable(item, () => openSidebar(app));
  setTooltip(item, t.openCasebook, { placement: 'top' });

  const draw = (): void => {
    const { icon, text } = describe(services);
    setIcon(iconEl, icon);
    textEl.setText(text);
  };
  plugin.registerEvent(overview.on('change', draw));
  plugin.registerEvent(jobs.on('change', draw));
  draw();
}
