// Which suggestions reach the user: not the weak ones, nor what they have, nor what they dismissed.
import { readJson, writeJson } from '../machine/files';
import { statePath, type Machine } from '../machine/machine';
import { CasebookError } from '../text/errors';
import type { VaultFolder } from '../vault/folder';
import { appendRecord, readRecords } from '../vault/records';
import { readReceipts } from './install/receipts';
import { ownership } from './inventory';
import { isSameSubject, subjectOf, type Subject } from './subject';
import { RECOMMENDED_FROM, type Suggestion } from './suggestion';

type Decision = { event: 'dismissed'; name: string; subject: Subject } | { event: 'restored'; name: string };

/** The dismissals in force, by name. They are kept in the vault, so they hold on every device. */
export function listDismissed(vaultFolder: VaultFolder): { name: string; subject: Subject }[] {
  return readRecords<Decision>(vaultFolder, 'suggestions').reduce<{ name: string; subject: Subject }[]>(
    (dismissed, decision) =>
      decision.event === 'dismissed'
        ? [...dismissed, decision]
        : dismissed.filter(({ name }) => name !== decision.name),
    [],
  );
}

export function dismiss(vaultFolder: VaultFolder, suggestion: Suggestion): void {
  appendRecord<Decision>(vaultFolder, 'suggestions', {
    event: 'dismissed',
    name: suggestion.name,
    subject: subjectOf(suggestion),
  });
}

export function restore(vaultFolder: VaultFolder, name: string): void {
  if (!listDismissed(vaultFolder).some((dismissed) => dismissed.name === name)) {
    throw new CasebookError(
      'not-dismissed',
      `"${name}" was not dismissed. \`casebook suggest history\` lists what was.`,
    );
  }
  appendRecord<Decision>(vaultFolder, 'suggestions', { event: 'restored', name });
}

function isAmong(subjects: Subject[], suggestion: Suggestion): boolean {
  const own = subjectOf(suggestion);
  return subjects.some((subject) => isSameSubject(subject, own));
}

/** One command may be found twice: as failing, and as the cause of a broken lesson. */
const isSameGuard = (a: Suggestion, b: Suggestion): boolean =>
  a.name === b.name && a.type === b.type && (!a.project || a.project.key === b.project?.key);

/** Best first, each under a name of its own. */
export function worthOffering(vaultFolder: VaultFolder, suggestions: Suggestion[]): Suggestion[] {
  const receipts = readReceipts(vaultFolder.machine);
  const installed = receipts.filter(({ complete }) => complete);
  const unfinished = receipts.flatMap(({ complete, subject }) => (complete ? [] : subject));
  const decided = [...listDismissed(vaultFolder), ...installed].map(({ subject }) => subject);
  const hasOwn = ownership(vaultFolder.machine);
  const isOwned = (suggestion: Suggestion): boolean => hasOwn(suggestion) && !isAmong(unfinished, suggestion);
  const names = new Set(installed.map(({ name }) => name));
  return suggestions
    .filter(
      (suggestion) => suggestion.score >= RECOMMENDED_FROM && !isAmong(decided, suggestion) && !isOwned(suggestion),
    )
    .sort((a, b) => b.score - a.score || b.sessions - a.sessions || (a.name < b.name ? -1 : 1))
    .filter(
      (suggestion, at, all) =>
        suggestion.recipe.kind !== 'guard' || !all.slice(0, at).some((better) => isSameGuard(better, suggestion)),
    )
    .map((suggestion) => {
      let { name } = suggestion;
      for (let copy = 2; names.has(name); copy++) name = `${suggestion.name}-${copy}`;
      names.add(name);
      return { ...suggestion, name };
    });
}

const shownFile = (machine: Machine): string => statePath(machine, 'automate', 'shown.json');
const readShown = (machine: Machine): Subject[] => [readJson<Subject[]>(shownFile(machine)) ?? []].flat();

export function isNew(machine: Machine): (suggestion: Suggestion) => boolean {
  const shown = readShown(machine);
  return (suggestion) => !isAmong(shown, suggestion);
}

export function markShown(machine: Machine, suggestions: Suggestion[]): void {
  const fresh = suggestions.filter(isNew(machine)).map(subjectOf);
  if (fresh.length > 0) writeJson(shownFile(machine), [...readShown(machine), ...fresh]);
}
