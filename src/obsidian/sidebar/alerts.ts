import type { QueueStatus, Waiting } from '../../distill/queue/status';
import { needsUser } from '../../models/failure';
import { dollars } from '../../models/prices';
import { setPaused } from '../actions/capture';
import { askForGoAhead, askToTakeOver, distilNow } from '../actions/distil';
import { askAboutMissing } from '../actions/missing';
import { askToBackfill, giveUpBackfill } from '../setup/backfill-dialog';
import { askToConnect } from '../setup/connect-dialog';
import { showDiagnosis } from '../setup/doctor-dialog';
import { fixesFor, type Fix } from '../setup/fixes';
import { t, worded, wordedProblem } from '../strings';
import type { Cause } from '../strings/wording';
import { button, prose } from '../ui/elements';
import type { Ready } from '../work/overview';
import type { Services } from '../work/services';
import { drawFirstOf } from './short-list';

/** Something that needs the user, with the ways out of it, the best first. */
export interface Alert {
  text: string;
  /** Folded away under the text. */
  detail?: string;
  isError?: boolean;
  files?: { path: string; cause?: Cause }[];
  actions?: Fix[];
}

const RETRY: Fix = [t.retry, distilNow];
const DOCTOR: Fix = [t.commands.doctor, showDiagnosis];

/** Other alerts say what the problems of these areas say, and more. */
const SAID_ELSEWHERE = ['distill', 'backlog', 'missing-notes', 'missing-records'];

function withCause(alert: Alert, cause: Cause): Alert {
  const { code } = cause;
  return {
    text: `${alert.text} ${worded(cause)}`,
    isError: code !== 'cap' && code !== 'usage-limit',
    actions: [...fixesFor(code), ...(alert.actions ?? [])],
  };
}

function forWaiting(waiting: Waiting): Alert | undefined {
  const { on, count, estimate } = waiting;
  switch (on) {
    case 'turn':
      return undefined;
    case 'go-ahead':
      return {
        text: t.alerts.held(count, dollars(estimate)),
        actions: [[t.held.open, (services) => askForGoAhead(services, waiting)]],
      };
    case 'stopped':
      return { text: t.alerts.stopped(count), actions: [[t.alerts.resume, distilNow]] };
    case 'backfill': {
      const alert: Alert = {
        text: t.alerts.backfill(count, dollars(estimate)),
        actions: [
          [t.alerts.resumeBackfill, (services) => askToBackfill(services)],
          [t.alerts.leave, giveUpBackfill],
        ],
      };
      // Whether a key or a login is still wrong is for the queue's stop to say, and not for an earlier attempt.
      return waiting.code && !needsUser(waiting.code) ? withCause(alert, waiting) : alert;
    }
    case 'other-device':
      return {
        text: `${t.alerts.waiting(count)} ${t.alerts.otherDevice}`,
        actions: [[t.takeOver.action, askToTakeOver]],
      };
    default:
      // Trying again cannot help before the key is there or the cap is higher.
      return withCause(
        { text: t.alerts.waiting(count), actions: on === 'key' || on === 'cap' ? [] : [RETRY] },
        waiting,
      );
  }
}

/** What would make the user's "Resume" or "Go ahead" fail is said before they press it, and a rejected key always. */
function forStop({ stop, waiting }: QueueStatus): Alert | undefined {
  if (!stop || !needsUser(stop.reason)) return undefined;
  if (waiting.some(({ on }) => on === 'key' || on === 'failure')) return undefined;
  if (stop.reason !== 'bad-key' && waiting.every(({ on }) => on === 'other-device')) return undefined;
  const fixes = fixesFor(stop.reason);
  return {
    text: worded({ code: stop.reason, message: stop.message }),
    isError: true,
    actions: fixes.length > 0 ? fixes : [RETRY],
  };
}

/** What each area's work is started by. */
function retryFor(area: string): Fix {
  if (area === 'sync') return [t.retry, ({ overview, distiller }) => overview.after(area, () => distiller.sync())];
  if (area === 'refresh' || area === 'digests') return [t.retry, ({ refresher }) => refresher.flush()];
  if (area === 'version') return [t.alerts.update, askToConnect];
  return area === 'runner' || area === 'evicted-records' ? RETRY : DOCTOR;
}

const forProblem = ([area, cause]: [string, Cause]): Alert => ({
  ...wordedProblem(area, cause),
  isError: true,
  actions: [retryFor(area), ...fixesFor(cause.code)],
});

function forFiles({ status: { queue, withheld } }: Ready): Alert[] {
  const { parked, unreadable, secrets } = queue;
  const about = (text: (count: number) => string, files: Required<Alert>['files'], more?: Partial<Alert>): Alert[] =>
    files.length > 0 ? [{ text: text(files.length), files, ...more }] : [];
  const withReason = ({ path, reason, ...cause }: (typeof withheld)[number]): Required<Alert>['files'][number] => ({
    path,
    cause: { ...cause, message: reason },
  });
  return [
    ...about(
      t.alerts.parked,
      parked.map((cause) => ({ path: cause.path, cause })),
      { isError: true, actions: [RETRY, ...fixesFor(parked[0]?.code)] },
    ),
    ...about(t.alerts.unreadable, unreadable.map(withReason)),
    ...about(
      t.alerts.secrets,
      secrets.map((path) => ({ path })),
    ),
    ...about(t.alerts.withheld, withheld.map(withReason)),
  ];
}

export function alertsOf(snapshot: Ready): Alert[] {
  const { status, problems, isClaudePluginCurrent } = snapshot;
  const alerts: (Alert | false | undefined)[] = [
    status.paused && {
      text: worded({ code: 'paused', message: '' }),
      actions: [[t.health.resume, (services) => setPaused(services, false)]],
    },
    !isClaudePluginCurrent && { text: t.alerts.outdated, actions: [[t.alerts.update, askToConnect]] },
    status.captureGap !== undefined && { text: t.alerts.captureGap, isError: true, actions: [DOCTOR] },
    (problems.has('missing-notes') || problems.has('missing-records')) && {
      text: t.missing.alert,
      isError: true,
      actions: [[t.missing.open, askAboutMissing]],
    },
    forStop(status.queue),
    ...status.queue.waiting.map(forWaiting),
    ...[...problems].filter(([area]) => !SAID_ELSEWHERE.includes(area)).map(forProblem),
    ...forFiles(snapshot),
  ];
  return alerts.filter((alert) => typeof alert === 'object');
}

export function drawAlerts(parent: HTMLElement, snapshot: Ready, services: Services): void {
  for (const { text, detail, isError, files = [], actions = [] } of alertsOf(snapshot)) {
    const card = parent.createDiv(`casebook-card casebook-alert ${isError ? 'mod-error' : ''}`);
    prose(card, text);
    if (detail) {
      const folded = card.createEl('details', 'casebook-note');
      folded.createEl('summary', { text: t.alerts.details });
      prose(folded, detail);
    }
    drawFirstOf(card, services, files, ({ path, cause }) => ({ title: path, path, note: cause && worded(cause) }));
    const buttons = card.createDiv('casebook-line casebook-actions');
    for (const [label, run] of actions) button(buttons, label, () => run(services));
  }
}
