import { Notice } from 'obsidian';
import { slicesOfSession } from '../../capture/captured';
import { isPaused, pauseCapture, resumeCapture } from '../../capture/privacy/consent';
import { backUpOptOuts } from '../../capture/privacy/opt-out-records';
import { recentSessions, saveSession, type NotSaved, type RecentSession } from '../../capture/save';
import { inVault } from '../platform/paths';
import { ago, t, worded } from '../strings';
import { LONG_NOTICE_MS, noticeWith } from '../ui/elements';
import type { Services } from '../work/services';
import { distilNamed } from './distil';

/** A session that has been silent for longer may not be the one that the user means. */
const CURRENT_MS = 60 * 60_000;

const because = (lead: string, code: NotSaved): string => `${lead} ${worded({ code, message: '' })}`;

export async function setPaused({ connection, overview }: Services, paused: boolean): Promise<void> {
  const { machine } = connection.vaultFolder();
  (paused ? pauseCapture : resumeCapture)(machine);
  new Notice(paused ? worded({ code: 'paused', message: '' }) : t.health.resumed);
  await overview.refresh();
  await backUpOptOuts(machine);
}

export const togglePause = (services: Services): Promise<void> =>
  setPaused(services, !isPaused(services.connection.vaultFolder().machine));

async function save(services: Services, session: RecentSession): Promise<void> {
  const vaultFolder = services.connection.vaultFolder();
  const { slices, code } = await saveSession(vaultFolder, session);
  if (code) return void new Notice(because(t.distil.notSaved, code), LONG_NOTICE_MS);
  new Notice(t.distil.saved(slices.map(inVault).join(', ')));
  await distilNamed(services, slices, [...slices, ...slicesOfSession(vaultFolder, session.sessionId)]);
}

function pickSession(services: Services, sessions: RecentSession[]): void {
  services.dialogs.pick(
    t.distil.pickSession,
    sessions.map((session) => ({
      title: session.title,
      note: `${ago(session.modified)} · ${session.cwd}`,
      choose: () => save(services, session),
    })),
  );
}

/** Saves without asking only where no other session can be meant. */
export async function saveCurrentSession(services: Services): Promise<void> {
  const { machine } = services.connection.vaultFolder();
  if (isPaused(machine)) {
    return noticeWith(because(t.distil.notSaved, 'paused'), t.health.resume, () => setPaused(services, false));
  }
  const [latest, ...others] = await recentSessions(machine);
  if (!latest) return void new Notice(t.distil.noSession);
  if (latest.refused) {
    const message = because(t.distil.latestNotSaved(latest.cwd), latest.refused);
    if (others.length > 0) noticeWith(message, t.distil.pickOther, () => pickSession(services, others));
    else new Notice(message, LONG_NOTICE_MS);
  } else if (others.length === 0 && Date.now() - latest.modified < CURRENT_MS) await save(services, latest);
  else pickSession(services, [latest, ...others]);
}
