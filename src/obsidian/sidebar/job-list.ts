import { ProgressBarComponent, type ButtonComponent } from 'obsidian';
import { t } from '../strings';
import { button } from '../ui/elements';
import type { Job } from '../work/jobs';

interface JobRow {
  el: HTMLElement;
  count: HTMLElement;
  bar: ProgressBarComponent;
  stop: ButtonComponent;
}

/** Rows are updated in place, so that a click on "Stop" is never lost to a redraw. */
export class JobList {
  private readonly rows = new Map<Job, JobRow>();

  constructor(private readonly el: HTMLElement) {}

  show(jobs: Job[]): void {
    for (const [job, { el }] of this.rows) {
      if (jobs.includes(job)) continue;
      el.remove();
      this.rows.delete(job);
    }
    for (const job of jobs) {
      const { count, bar, stop } = this.rows.get(job) ?? this.add(job);
      stop.setDisabled(job.isStopping);
      count.setText(job.isStopping ? t.jobs.stopping : job.total > 0 ? t.jobs.progress(job.done, job.total) : '');
      bar.setValue(job.total > 0 ? (100 * job.done) / job.total : 0);
    }
  }

  private add(job: Job): JobRow {
    const el = this.el.createDiv({ cls: 'casebook-card casebook-job', attr: { role: 'status' } });
    const line = el.createDiv('casebook-line');
    const label = line.createDiv({ cls: 'casebook-grow', text: job.label });
    const count = label.createDiv('casebook-note');
    const stop = button(line, t.jobs.stop, () => job.stop());
    const row = { el, count, stop, bar: new ProgressBarComponent(el) };
    this.rows.set(job, row);
    return row;
  }
}
