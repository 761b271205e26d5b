import { pacer } from '../../machine/pace';
import { nameKey } from '../../vault/file-name';
import { linkTarget } from '../../vault/links';
import { setProperties, trashFiles } from '../edit';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';

/** The same for a source's file and for any link to it. */
export const sourceKey = (fileOrLink: string): string => nameKey(linkTarget(fileOrLink).replace(/\.md$/i, ''));

export const sourceLinks = ({ filing }: Lesson): string[] => [...filing.sources, ...filing.otherSources];

/** Takes links out of a note, and puts `found` in the place of as many. Its quotes and its count stay. */
export async function replaceSources(
  noteStore: NoteStore,
  lesson: Lesson,
  gone: string[],
  found: string[] = [],
): Promise<void> {
  const spare = [...found];
  const repaired = (links: string[]): string[] =>
    links.flatMap((link) => (gone.includes(link) ? (spare.shift() ?? []) : link));
  const { sources, otherSources } = lesson.filing;
  await setProperties(noteStore, lesson, { sources: repaired(sources), other_sources: repaired(otherSources) });
}

/** Moves sources to the trash. The links go first, so that an interruption leaves none of them dead. */
export async function trashSources(noteStore: NoteStore, paths: string[]): Promise<void> {
  const pace = pacer();
  const keys = new Set(paths.map(sourceKey));
  for (const lesson of noteStore.lessons) {
    const gone = sourceLinks(lesson).filter((link) => keys.has(sourceKey(link)));
    if (gone.length > 0) await replaceSources(noteStore, lesson, gone);
    await pace();
  }
  await trashFiles(noteStore.vaultFolder, paths);
}
