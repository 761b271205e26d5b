import { randomUUID } from 'node:crypto';
import { pacer } from '../machine/pace';
import { readFile, type VaultFolder } from '../vault/folder';
import { parseMarkdown, withProperties, type Properties } from '../vault/frontmatter';
import { statFile } from '../vault/listing';
import type { WritableVaultFolder } from '../vault/writer';
import { record } from './history';
import type { Lesson } from './lesson';
import type { NoteStore } from './note-store';

/** Why a note was changed, for the records. What is logged can be undone. */
export interface ChangeReason {
  action: string;
  automatic: boolean;
}

/** `before` has the properties that undoing it sets. */
export const logChange = (vaultFolder: VaultFolder, { id }: Lesson, cause: ChangeReason, before: Properties): void =>
  record(vaultFolder, { event: 'changed', change: randomUUID().slice(0, 8), id, ...cause, before });

/** Sets properties, removing the undefined ones, and returns the lesson as it is then. The body is never touched. */
export async function setProperties(
  noteStore: NoteStore,
  lesson: Lesson,
  change: Properties,
  cause?: ChangeReason,
): Promise<Lesson> {
  let before: Properties | undefined;
  const after = await noteStore.write(lesson.path, (text) => {
    if (text === undefined) return undefined;
    const changed = withProperties(text, change);
    if (cause && changed !== text) {
      const { properties } = parseMarkdown(text);
      before = Object.fromEntries(Object.keys(change).map((name) => [name, properties[name] ?? null]));
    }
    return changed;
  });
  if (cause && before) logChange(noteStore.vaultFolder, lesson, cause, before);
  return after ?? lesson;
}

/** For hubs and digests, most of which are already right: nothing is written unless something differs. */
export async function rewrite(
  vaultFolder: WritableVaultFolder,
  file: string,
  change: (text: string | undefined) => string | undefined,
): Promise<void> {
  const text = readFile(vaultFolder, file);
  if ((change(text) ?? text) !== text) await vaultFolder.writer.update(file, change);
}

export const sameItems = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at]);

export async function trashFiles(vaultFolder: WritableVaultFolder, paths: string[]): Promise<void> {
  const pace = pacer();
  for (const path of paths) {
    if (statFile(vaultFolder, path)) await vaultFolder.writer.trash(path);
    await pace();
  }
}
