import { pacer } from '../machine/pace';
import { clearProblem, reportProblem } from '../machine/problems';
import { ageLessons } from './ageing';
import { openDigests, writeDigests } from './digest/files';
import { eraseForgotten } from './forgetting';
import type { NoteStore } from './note-store';
import { mendNotes } from './links/mend';
import { mendSources } from './links/mend-sources';
import { tendTopics } from './links/topics';
import { tendUnfiled } from './links/unfiled';
import { Pages } from './pages';
import { rememberHubs, restoreHubs } from './project/lost-hubs';
import { boundInbox } from './review';
import { mendScopes } from './project/scope';
import { settleSupersession } from './supersession';

/** Cleared by a note that is read during a round, which the steps before it have then not seen. */
const SETTLING = 'settling';

export interface TendOptions {
  /** The only paths that have changed behind the note store's back. Without it, every note and project file is looked at. */
  changed?: string[];
  /** Also looks at what no change of a note announces: sources, records and lessons' files. The default without `changed`. */
  thorough?: boolean;
  /** Takes no digest or hub for current. */
  rebuild?: boolean;
  /** Digests and project hubs that are open in an editor: half a sentence must not become a note. */
  leave?: string[];
}

/**
 * Brings everything that is derived from the notes into line with them. Each step goes by what the files say now, so
 * it is safe to interrupt and to repeat, and a second run writes nothing. A thorough one returns the ids of the lessons that
 * have gone with a forgotten project.
 */
export function tend(noteStore: NoteStore, options: TendOptions = {}): Promise<string[]> {
  const { changed, thorough = !changed, rebuild, leave = [] } = options;
  return noteStore.exclusively(changed, async () => {
    const touches = (folder: string): boolean =>
      thorough || (changed ?? []).some((path) => path.split('/')[0] === folder);
    const projectsNow = (): string => JSON.stringify(noteStore.projects.all);
    // While someone types in a note, only its digest changes.
    const isSettled = (): boolean => noteStore.settledWith === projectsNow() && !touches('topics');
    // Steps that are each too short to pause add up.
    const pace = pacer();
    const pages = new Pages(noteStore.vaultFolder, { afresh: rebuild });
    await restoreHubs(noteStore);
    if (!isSettled()) {
      noteStore.settledWith = SETTLING;
      await mendScopes(noteStore);
    }
    await pace();
    const digests = await openDigests(noteStore, pages, leave);
    rememberHubs(noteStore);
    await pace();
    const wasSettled = isSettled();
    if (!wasSettled) {
      await settleSupersession(noteStore);
      await boundInbox(noteStore);
    }
    if (thorough) await ageLessons(noteStore);
    await pace();
    await writeDigests(noteStore, pages, digests);
    await pace();

    if (touches('raw')) await mendSources(noteStore);
    const forgotten = thorough ? await eraseForgotten(noteStore.vaultFolder) : [];
    if (!wasSettled) {
      await mendNotes(noteStore);
      await pace();
      await tendUnfiled(noteStore, pages, await tendTopics(noteStore, pages));
    }
    pages.save({ some: wasSettled });
    if (noteStore.settledWith === SETTLING) noteStore.settledWith = projectsNow();

    const [refused] = digests.refused;
    if (refused)
      reportProblem(
        noteStore.vaultFolder.machine,
        'digests',
        `${refused.path} is not kept up to date. ${refused.reason}`,
      );
    else clearProblem(noteStore.vaultFolder.machine, 'digests');
    return forgotten.filter((id) => !noteStore.byId(id));
  });
}
