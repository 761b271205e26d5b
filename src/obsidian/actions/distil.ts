import { getFrontMatterInfo, Notice, type TFile } from 'obsidian';
import { isPaused, pauseCapture, resumeCapture } from '../../capture/privacy/consent';
import { backUpOptOuts } from '../../capture/privacy/opt-out-records';
import { recentSessions, saveSession, type RecentSession } from '../../capture/save';
import { releaseHeld, retryParked, takeOver } from '../../distill/queue/actions';
import type { Waiting } from '../../distill/queue/status';
import type { RunReport } from '../../distill/runner/run';
import { importText } from '../../ingest/import';
import { dollars } from '../../models/prices';
import { inVaultFolder, inVault } from '../platform/paths';
import { ago, runnable, t, worded } from '../strings';
import { attempt, LONG_NOTICE_MS, prose } from '../ui/elements';
import type { Services } from '../work/services';

const TITLES_SHOWN = 3;

function summaryOf({ outcomes, failures, stopped, busy }: RunReport): string {
  const lessons = outcomes.flatMap((outcome) => outcome.lessons);
  const titles = lessons
    .slice(0, TITLES_SHOWN)
    .map(({ title, status }) => (status === 'review' ? t.distil.inReview(title) : title));
  const failure = stopped ? { code: stopped.reason, message: stopped.message } : failures[0];
  const lines = [
    lessons.length > 0 && [t.distil.learned(lessons.length), ...titles].join('\n• '),
    lessons.length === 0 &&
      outcomes.length > 0 &&
      `${t.distil.noLessons} ${outcomes[0]?.skipped ? t.reason(outcomes[0].skipped) : ''}`,
    failure && worded(failure),
  ];
  return lines.filter(Boolean).join('\n') || (busy ? t.distil.busy : t.distil.nothing);
}

export function announce(report: RunReport | undefined): void {
  if (report) new Notice(summaryOf(report), LONG_NOTICE_MS);
}

/** Also gives failed sources another chance. A bulk arrival and another device's slices still wait. */
export async function distilNow({ connection, distiller }: Services): Promise<void> {
  await retryParked(connection.vaultFolder());
  announce(await distiller.now());
}

/** A web clipping's properties go with a selection from it, so that it stays untrusted. */
export async function distilNote(services: Services, file: TFile, selection = ''): Promise<void> {
  const { app, connection, distiller } = services;
  const vaultFolder = connection.vaultFolder();
  const { activeEditor } = app.workspace;
  const whole = (activeEditor?.file === file && activeEditor.editor?.getValue()) || (await app.vault.read(file));
  const text = selection ? whole.slice(0, getFrontMatterInfo(whole).contentStart) + selection : whole;
  const own = inVaultFolder(file.path);
  const source =
    !selection && own?.startsWith('raw/') ? own : await importText(vaultFolder, { title: file.basename, text });
  announce(await distiller.only([source]));
}

async function save({ connection, distiller }: Services, session: RecentSession): Promise<void> {
  const { slices, message } = await saveSession(connection.vaultFolder(), session);
  new Notice(slices.length > 0 ? t.distil.saved(slices.map(inVault).join(', ')) : runnable(message));
  if (slices.length > 0) announce(await distiller.only(slices));
}

export async function saveCurrentSession(services: Services): Promise<void> {
  const { machine } = services.connection.vaultFolder();
  if (isPaused(machine)) return void new Notice(t.distil.pausedNotSaved);
  const sessions = await recentSessions(machine);
  const [latest] = sessions;
  if (!latest) return void new Notice(t.distil.noSession);
  if (sessions.length === 1) return save(services, latest);
  services.dialogs.pick(
    t.distil.pickSession,
    sessions.map((session) => ({
      title: session.title,
      note: `${ago(session.modified)} · ${session.cwd}`,
      choose: () => save(services, session),
    })),
  );
}

export async function togglePause({ connection, overview }: Services): Promise<void> {
  const { machine } = connection.vaultFolder();
  (isPaused(machine) ? resumeCapture : pauseCapture)(machine);
  await overview.refresh();
  await backUpOptOuts(machine);
}

export function askForGoAhead({ connection, dialogs, distiller }: Services, { count, estimate }: Waiting): void {
  const cap = dollars(connection.vaultFolder().machine.config.dailyBudget);
  dialogs.ask({
    title: t.held.title,
    action: t.held.action,
    draw: (content) => prose(content, t.held.text(count, dollars(estimate), cap)),
    async submit() {
      await releaseHeld(connection.vaultFolder());
      attempt(async () => announce(await distiller.now()));
    },
  });
}

export function askToTakeOver({ connection, dialogs, distiller }: Services): void {
  dialogs.ask({
    title: t.takeOver.title,
    action: t.takeOver.action,
    draw: (content) => prose(content, t.takeOver.text),
    async submit() {
      await takeOver(connection.vaultFolder());
      attempt(async () => announce(await distiller.now()));
    },
  });
}
