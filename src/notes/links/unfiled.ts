import { pacer } from '../../machine/pace';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import type { PageWriter } from '../page-writer';
import { quickHash } from '../quick-hash';
import { leadsInto } from './link';
import { removeList, writeList } from './list-page';
import { pagesIn } from './topics';

const FOLDER = 'topics/unfiled';
const LESSONS_PER_PAGE = 400;

/** Pages are chosen by path and not by position, so that one more note changes one page. */
const pageOf = ({ path }: Lesson, count: number): number => quickHash(path.normalize('NFC')) % count;

/** Lists the lessons that no hub is tied to, so that none is an orphan and none has to be rewritten for a link. */
export async function writeUnfiled(noteStore: NoteStore, tied: Set<string>, pages: PageWriter): Promise<void> {
  const pace = pacer();
  const unfiled = noteStore.lessons.filter(
    ({ id, filing }) => !tied.has(id) && !leadsInto('projects', filing.project ?? ''),
  );
  const count = 2 ** Math.ceil(Math.log2(Math.max(unfiled.length / LESSONS_PER_PAGE, 1)));
  const lists = Array.from({ length: count }, (): Lesson[] => []);
  for (const lesson of unfiled) {
    lists[pageOf(lesson, count)]?.push(lesson);
    const pause = pace();
    if (pause) await pause;
  }

  const unused = new Set(pagesIn(noteStore.vaultFolder, FOLDER));
  for (const [at, lessons] of lists.entries()) {
    if (lessons.length === 0) continue;
    const file = `${FOLDER}/Unfiled lessons ${at + 1}.md`;
    await writeList(pages, file, lessons);
    unused.delete(file);
    await pace();
  }
  for (const file of unused) await removeList(noteStore.vaultFolder, file);
}
