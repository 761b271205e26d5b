import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, namesIn, readText, removeFile, rewriteInPlace, writeAtomically } from '../machine/files';
import { withLock } from '../machine/lock';
import type { Machine } from '../machine/machine';
import { CasebookError } from '../text/errors';
import { contentHash } from '../text/hash';
import type { WritableVaultFolder } from '../vault/writer';
import { installGuard, retireGuard } from './install/guard';
import { assertFree, type Plan } from './install/planned';
import { dropReceipt, readReceipts, saveReceipt, type Receipt } from './install/receipts';
import { containersIn, EMPTY_SETTINGS, withHook, withoutHook } from './install/settings-file';
import { subjectOf } from './subject';

export { planFiles } from './install/plan';
export type { Plan } from './install/planned';
export { listInstalled } from './install/receipts';
export { dismiss } from './offers';

/** The folders above a file that are not there yet, or that an earlier installation made. */
function foldersFor(file: string, earlier: Receipt[]): string[] {
  const folder = path.dirname(file);
  const isTheirs = fs.existsSync(folder) && !earlier.some(({ folders }) => folders.includes(folder));
  return isTheirs || folder === file ? [] : [folder, ...foldersFor(folder, earlier)];
}

function settingsAsFound({ settings }: Plan, earlier: Receipt[]): Receipt['settings'] {
  if (!settings) return undefined;
  // Hooks may be undone in any order, so each must know how the file was before the first of them.
  const first = earlier.find((receipt) => receipt.settings?.path === settings.path)?.settings;
  const text = readText(settings.path);
  return { ...settings, found: first || text === undefined ? first?.found : containersIn(settings.path, text) };
}

/** The receipt comes first and the settings last, so that a crash leaves nothing running that cannot be undone. */
function installFiles(machine: Machine, plan: Plan, receipt: Receipt): Receipt {
  const earlier = readReceipts(machine);
  const created = plan.files.filter(({ action }) => action === 'create');
  created.forEach(assertFree);
  const begun = {
    ...receipt,
    files: created.map((file) => ({ path: file.path, hash: contentHash(file.content) })),
    folders: created.flatMap((file) => foldersFor(file.path, earlier)),
    settings: settingsAsFound(plan, earlier),
  };
  saveReceipt(machine, begun);
  for (const file of created) writeAtomically(file.path, file.content);
  if (plan.settings) {
    const { path: file, entries } = plan.settings;
    rewriteInPlace(
      file,
      entries.reduce((text, entry) => withHook(file, text, entry), readText(file) ?? EMPTY_SETTINGS),
    );
  }
  return begun;
}

/** Writes what the plans show. Call it only after the user has seen them and agreed. */
export function install(vaultFolder: WritableVaultFolder, plans: Plan[]): Promise<void> {
  return withLock(vaultFolder.machine, 'automations', async () => {
    for (const plan of plans) {
      const { name, type } = plan.suggestion;
      const blank = { name, type, subject: subjectOf(plan.suggestion), complete: false, files: [], folders: [] };
      if (plan.guard) await installGuard(vaultFolder, plan.guard);
      const receipt = plan.guard ? { ...blank, lesson: plan.guard.id } : installFiles(vaultFolder.machine, plan, blank);
      saveReceipt(vaultFolder.machine, { ...receipt, complete: true });
    }
  });
}

function restoreSettings({ path: file, entries, found }: NonNullable<Receipt['settings']>): void {
  const before = readText(file);
  if (before === undefined) return;
  const after = entries.reduce((text, entry) => withoutHook(file, text, entry, found ?? []), before);
  if (!found && /^\{\s*\}\s*$/.test(after)) removeFile(file);
  else if (after !== before) rewriteInPlace(file, after);
}

/** Takes an installation back. Resolves to the files that stay because the user has edited them since. */
export function undoInstall(vaultFolder: WritableVaultFolder, name: string): Promise<string[]> {
  return withLock(vaultFolder.machine, 'automations', async () => {
    const receipt = readReceipts(vaultFolder.machine).find((one) => one.name === name);
    if (!receipt) {
      throw new CasebookError(
        'not-installed',
        `"${name}" is not installed. \`casebook suggest history\` lists what is.`,
      );
    }
    if (receipt.lesson) await retireGuard(vaultFolder, receipt.lesson);
    if (receipt.settings) restoreSettings(receipt.settings);
    const edited: string[] = [];
    for (const { path: file, hash } of receipt.files) {
      const text = readText(file);
      if (text === undefined || contentHash(text) === hash) removeFile(file);
      else edited.push(file);
    }
    for (const folder of receipt.folders) if (namesIn(folder).length === 0) ifPresent(() => fs.rmdirSync(folder));
    dropReceipt(vaultFolder.machine, name);
    return edited;
  });
}
