import { parseSlice } from '../../capture/slice/format';
import { settleRecheck } from '../../capture/withdrawn';
import { languageFor } from '../../machine/machine';
import { reasonFor } from '../../notes/doubts';
import { setProperties } from '../../notes/edit';
import { isRecallable } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';
import { readFile } from '../../vault/folder';
import { parseMarkdown } from '../../vault/frontmatter';
import { saying, toSaid } from '../quote';

/** Sends to review each lesson whose only proof is in turns of these slices that the user has since taken back. */
export async function recheckWithdrawn(noteStore: NoteStore, slices: string[]): Promise<void> {
  const { vaultFolder } = noteStore;
  for (const path of slices) {
    const said = toSaid(parseSlice(parseMarkdown(readFile(vaultFolder, path) ?? ''))?.turns ?? []);
    function isWithdrawn(quote: string): boolean {
      // A long quote is stored without its end.
      const places = saying(said, quote.replace(/…$/, ''));
      const users = places.filter(({ turn }) => turn.speaker === 'user');
      return places.length > 0 && (users.length > 0 ? users : places).every(({ turn }) => turn.withdrawn);
    }
    for (const lesson of noteStore.lessons) {
      const { quotes, seen, edited } = lesson;
      if (!isRecallable(lesson) || edited || seen > 1 || quotes.length === 0 || !quotes.every(isWithdrawn)) continue;
      const change = {
        status: 'review',
        review_reason: reasonFor('withdrawn', languageFor(vaultFolder.machine, lesson.title)),
      };
      await setProperties(noteStore, lesson, change, { action: 'sent to review after a rewind', automatic: true });
    }
    settleRecheck(vaultFolder.machine, path);
  }
}
