import { pacer } from '../machine/pace';
import { clearProblem, reportProblem } from '../machine/problems';
import { ageLessons } from './ageing';
import { openDigests, writeDigests } from './digest/files';
import { eraseForgotten } from './history';
import type { Library } from './library';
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
  /** The only paths that have changed behind the library's back. Without it, every note and project file is looked at. */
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
export function tend(library: Library, options: TendOptions = {}): Promise<string[]> {
  const { changed, thorough = !changed, rebuild, leave = [] } = options;
  return library.exclusively(changed, async () => {
    const touches = (folder: string): boolean =>
      thorough || (changed ?? []).some((path) => path.split('/')[0] === folder);
    const projectsNow = (): string => JSON.stringify(library.projects.all);
    // While someone types in a note, only its digest changes.
    const isSettled = (): boolean => library.settledWith === projectsNow() && !touches('topics');
    // Steps that are each too short to pause add up.
    const pace = pacer();
    const pages = new Pages(library.book, { afresh: rebuild });
    await restoreHubs(library);
    if (!isSettled()) {
      library.settledWith = SETTLING;
      await mendScopes(library);
    }
    await pace();
    const digests = await openDigests(library, pages, leave);
    rememberHubs(library);
    await pace();
    const wasSettled = isSettled();
    if (!wasSettled) {
      await settleSupersession(library);
      await boundInbox(library);
    }
    if (thorough) await ageLessons(library);
    await pace();
    await writeDigests(library, pages, digests);
    await pace();

    if (touches('raw')) await mendSources(library);
    const forgotten = thorough ? await eraseForgotten(library.book) : [];
    if (!wasSettled) {
      await mendNotes(library);
      await pace();
      await tendUnfiled(library, pages, await tendTopics(library, pages));
    }
    pages.save({ some: wasSettled });
    if (library.settledWith === SETTLING) library.settledWith = projectsNow();

    const [refused] = digests.refused;
    if (refused)
      reportProblem(library.book.machine, 'digests', `${refused.path} is not kept up to date. ${refused.reason}`);
    else clearProblem(library.book.machine, 'digests');
    return forgotten.filter((id) => !library.byId(id));
  });
}
