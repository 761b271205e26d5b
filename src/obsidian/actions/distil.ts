import { getFrontMatterInfo, type TFile } from 'obsidian';
import { releaseHeld, retryParked, takeOver } from '../../distill/queue/actions';
import { outcomesOf, type Waiting } from '../../distill/queue/status';
import { importText } from '../../ingest/import';
import { dollars } from '../../models/prices';
import { inVaultFolder } from '../platform/paths';
import { t } from '../strings';
import { attempt, prose } from '../ui/elements';
import type { Services } from '../work/services';
import { announce } from './announce';

/** Also takes failed and stopped sources. A bulk arrival, past sessions and another device's slices still wait. */
export async function distilNow(services: Services): Promise<void> {
  await retryParked(services.connection.vaultFolder());
  announce(services, await services.distiller.now());
}

/** Distils `sources`, and says what came of all the files in `about`, now or before. */
export async function distilNamed(services: Services, sources: string[], about = sources): Promise<void> {
  const report = await services.distiller.only(sources);
  announce(services, report, await outcomesOf(await services.connection.noteStore(), about));
}

/** A web clipping's properties go with a selection from it, so that it stays untrusted. */
export async function distilNote(services: Services, file: TFile, selection = ''): Promise<void> {
  const { app, connection } = services;
  const vaultFolder = connection.vaultFolder();
  const { activeEditor } = app.workspace;
  const whole = (activeEditor?.file === file && activeEditor.editor?.getValue()) || (await app.vault.read(file));
  const text = selection ? whole.slice(0, getFrontMatterInfo(whole).contentStart) + selection : whole;
  const own = inVaultFolder(file.path);
  const source =
    !selection && own?.startsWith('raw/') ? own : await importText(vaultFolder, { title: file.basename, text });
  await distilNamed(services, [source]);
}

export function askForGoAhead(services: Services, { count, estimate }: Waiting): void {
  const { connection, dialogs, distiller } = services;
  const cap = dollars(connection.vaultFolder().machine.config.dailyBudget);
  dialogs.ask({
    title: t.held.title,
    action: t.held.action,
    draw: (content) => prose(content, t.held.text(count, dollars(estimate), cap)),
    async submit() {
      await releaseHeld(connection.vaultFolder());
      attempt(async () => announce(services, await distiller.now()));
    },
  });
}

export function askToTakeOver(services: Services): void {
  const { connection, dialogs, distiller } = services;
  dialogs.ask({
    title: t.takeOver.title,
    action: t.takeOver.action,
    draw: (content) => prose(content, t.takeOver.text),
    async submit() {
      await takeOver(connection.vaultFolder());
      attempt(async () => announce(services, await distiller.now()));
    },
  });
}
