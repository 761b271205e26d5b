import { Keymap } from 'obsidian';
import { openFile } from '../platform/open-file';
import { t } from '../strings';
import { row } from '../ui/elements';
import type { Services } from '../work/services';

/** A line that opens a file of Casebook's folder. */
export interface FileRow {
  title: string;
  note?: string;
  flair?: string;
  path?: string;
}

export function pickFile({ app, dialogs }: Services, rows: FileRow[]): void {
  const choices = rows.map(({ title, note, flair, path }) => ({
    title,
    note: note ?? flair,
    choose: () => path && openFile(app, path),
  }));
  dialogs.pick(t.filter, choices);
}

/** Draws `first`, and a line that opens the whole list. That list is made only then, because it may be long. */
export function drawShortList(
  el: HTMLElement,
  services: Services,
  { first, total, all }: { first: FileRow[]; total: number; all: () => FileRow[] },
): void {
  for (const { path, ...line } of first) {
    row(el, { ...line, onPress: path ? (event) => openFile(services.app, path, Keymap.isModEvent(event)) : undefined });
  }
  if (total <= first.length) return;
  row(el, { title: t.more(total - first.length), onPress: () => pickFile(services, all()) }).addClass('casebook-more');
}

export function drawFirstOf<T>(
  el: HTMLElement,
  services: Services,
  items: T[],
  toRow: (item: T) => FileRow,
  shown = 3,
): void {
  drawShortList(el, services, {
    first: items.slice(0, shown).map(toRow),
    total: items.length,
    all: () => items.map(toRow),
  });
}
