import { setTooltip } from 'obsidian';
import { dollars } from '../../models/prices';
import { localDay } from '../../text/dates';
import { t } from '../strings';
import { section } from '../ui/elements';
import { countUp } from '../work/lesson-tally';
import type { Ready } from '../work/overview';

function drawSeries(
  parent: HTMLElement,
  name: string,
  days: string[],
  points: [day: string, amount: number][],
  format: (amount: number) => string,
): void {
  const byDay = new Map(days.map((day) => [day, 0]));
  for (const [day, amount] of points) if (byDay.has(day)) countUp(byDay, day, amount);
  const amounts = [...byDay.values()];
  const highest = Math.max(...amounts);

  parent.createDiv({ text: name });
  const bars = parent.createDiv({ cls: 'casebook-bars', attr: { role: 'list' } });
  for (const [day, amount] of byDay) {
    const bar = bars.createDiv({
      cls: amount > 0 ? 'casebook-bar' : 'casebook-bar mod-empty',
      attr: { role: 'listitem' },
    });
    bar.setCssProps({ '--casebook-share': String(amount && amount / highest) });
    setTooltip(bar, `${name}, ${day}: ${format(amount)}`);
  }
  parent.createDiv({ cls: 'casebook-total', text: format(amounts.reduce((sum, amount) => sum + amount)) });
}

/** Three rows of bars, each to its own scale, because counts and dollars share none. */
export function drawChart(parent: HTMLElement, { days, tally, activity, spend }: Ready): void {
  const chart = section(parent, t.chart.heading(days.length)).createDiv('casebook-chart');
  const count = (amount: number): string => amount.toLocaleString();
  const recalls = activity.filter(({ event, moment }) => event === 'recalled' && moment !== 'start');
  drawSeries(chart, t.chart.lessons, days, [...tally.byDay], count);
  drawSeries(
    chart,
    t.chart.recalls,
    days,
    recalls.map(({ at, lessons }) => [localDay(new Date(at)), lessons.length]),
    count,
  );
  drawSeries(
    chart,
    t.chart.spend,
    days,
    spend.map(({ day, cost }) => [day, cost]),
    dollars,
  );
}
