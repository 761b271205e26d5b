import type { Waiting } from '../../distill/queue/status';
import { dollars } from '../../models/prices';
import { askForGoAhead, askToTakeOver, distilNow } from '../actions/distil';
import { askAboutMissing } from '../actions/missing';
import { openFile } from '../platform/open-file';
import { askToConnect } from '../setup/connect-dialog';
import { showDiagnosis } from '../setup/doctor-dialog';
import { runnable, t, worded } from '../strings';
import { button, prose, row } from '../ui/elements';
import type { Ready } from '../work/overview';
import type { Services } from '../work/services';

const FILES_SHOWN = 3;

/** Something that needs the user, with the way out of it. */
export interface Alert {
  text: string;
  isError?: boolean;
  files?: { path: string; reason?: string }[];
  action?: [label: string, run: (services: Services) => unknown];
}

const RETRY: Alert['action'] = [t.retry, distilNow];

function forWaiting(waiting: Waiting): Alert | undefined {
  const { on, count, estimate } = waiting;
  const because = (reason: string): string => `${t.alerts.waiting(count)} ${reason}`;
  switch (on) {
    case 'turn':
      return undefined;
    case 'go-ahead':
      return {
        text: t.alerts.held(count, dollars(estimate)),
        action: [t.held.open, (services) => askForGoAhead(services, waiting)],
      };
    case 'other-device':
      return { text: because(t.alerts.otherDevice), action: [t.takeOver.action, askToTakeOver] };
    case 'key':
      return { text: because(t.errors['no-key']), isError: true, action: [t.alerts.addKey, askToConnect] };
    case 'cap':
    case 'usage-limit':
      return { text: because(t.errors[on]), action: RETRY };
    case 'retry':
    case 'failure':
      return { text: because(worded(waiting)), isError: true, action: RETRY };
  }
}

/** What each area's work is started by. */
function retryFor(area: string): Alert['action'] {
  if (area === 'sync') return [t.retry, ({ overview, distiller }) => overview.after(area, () => distiller.sync())];
  if (area === 'refresh' || area === 'digests') return [t.retry, ({ refresher }) => refresher.flush()];
  return area === 'runner' ? RETRY : [t.commands.doctor, showDiagnosis];
}

export function alertsOf({ status, problems, isClaudePluginCurrent }: Ready): Alert[] {
  const { waiting, parked, unreadable, secrets } = status.queue;
  const about = (
    files: NonNullable<Alert['files']>,
    text: (count: number) => string,
    more?: Partial<Alert>,
  ): Alert | false => files.length > 0 && { text: text(files.length), files, ...more };
  const alerts: (Alert | false | undefined)[] = [
    !isClaudePluginCurrent && { text: t.alerts.outdated, action: [t.alerts.update, askToConnect] },
    status.captureGap !== undefined && { text: t.alerts.captureGap, isError: true, action: retryFor('capture') },
    (problems.has('missing-notes') || problems.has('missing-records')) && {
      text: t.missing.alert,
      isError: true,
      action: [t.missing.open, askAboutMissing],
    },
    ...waiting.map(forWaiting),
    // The rows above say what these say, and more.
    ...[...problems].map(
      ([area, text]) =>
        !['distill', 'backlog', 'missing-notes', 'missing-records'].includes(area) && {
          text,
          isError: true,
          action: retryFor(area),
        },
    ),
    about(
      parked.map((source) => ({ path: source.path, reason: worded(source) })),
      t.alerts.parked,
      { isError: true, action: RETRY },
    ),
    about(unreadable, t.alerts.unreadable),
    about(
      secrets.map((path) => ({ path })),
      t.alerts.secrets,
    ),
    about(status.withheld, t.alerts.withheld),
  ];
  return alerts.filter((alert) => typeof alert === 'object');
}

export function drawAlerts(parent: HTMLElement, snapshot: Ready, services: Services): void {
  for (const { text, isError, files = [], action } of alertsOf(snapshot)) {
    const card = parent.createDiv(`casebook-card casebook-alert ${isError ? 'mod-error' : ''}`);
    prose(card, runnable(text));
    for (const { path, reason } of files.slice(0, FILES_SHOWN)) {
      row(card, { title: path, note: reason && runnable(reason), onPress: () => openFile(services.app, path) });
    }
    if (files.length > FILES_SHOWN) card.createDiv({ cls: 'casebook-note', text: t.more(files.length - FILES_SHOWN) });
    if (action) button(card, action[0], () => action[1](services));
  }
}
