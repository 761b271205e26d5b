import type { Source } from '../ingest/source';
import { dismissed } from '../notes/dismissed';
import type { Dismissed } from '../notes/history';
import type { Lesson } from '../notes/lesson';
import type { NoteStore } from '../notes/note-store';
import { sameProject } from '../notes/projects';
import { compare, haveSameProof, type Gist } from './likeness';
import { isSystem, systemOf } from './scope';
import type { Shortlist } from './shortlist';

/** How many of the nearest notes a candidate is compared with: one lesson may have a note in several projects. */
const RELATIVES = 30;

/** The note store as one source sees it. */
export class Known {
  private refused?: Dismissed[];
  private readonly owned = new Map<string | undefined, boolean>();

  constructor(
    readonly source: Source,
    private readonly noteStore: NoteStore,
    private readonly shortlist: Shortlist,
  ) {}

  /** It belongs to the source's project alone. */
  isOwn({ project }: Pick<Lesson, 'project'>): boolean {
    const isOwn = this.owned.get(project) ?? sameProject(this.noteStore.projects, project, this.source.project);
    this.owned.set(project, isOwn);
    return isOwn;
  }

  /** It would be recalled in the session that the source came from. */
  applies(lesson: Pick<Lesson, 'project' | 'platform'>): boolean {
    const { project, platform } = lesson;
    const system = systemOf(this.source);
    const isOtherSystem = platform && system && isSystem(platform) && platform !== system;
    return !isOtherSystem && (project === undefined || this.isOwn(lesson));
  }

  /** Another project's lesson, which may be proposed for all of them. */
  isShareable(lesson: Lesson): boolean {
    const { project, status } = lesson;
    if (project === undefined || status !== 'active' || this.isOwn(lesson)) return false;
    return !this.noteStore.projects.find(project)?.confidential;
  }

  /** For the extractor, which must see neither another project's lessons nor any that is yet to be trusted. */
  similarTo(text: string, limit: number): Promise<Lesson[]> {
    const isVisible = (lesson: Lesson): boolean => lesson.status === 'active' && this.applies(lesson);
    return this.shortlist.nearest(this.noteStore, isVisible, text, limit, limit);
  }

  /** For code alone: of every project and status. */
  relativesOf({ title, text, error = '', quotes = [] }: Gist): Promise<Lesson[]> {
    return this.shortlist.nearest(this.noteStore, () => true, [title, text, error, ...quotes].join('\n'), RELATIVES);
  }

  /** The same proof is enough, since a model words a lesson differently each time that it meets it. */
  async wasDismissed(gist: Gist, isGlobal: boolean): Promise<boolean> {
    this.refused ??= await dismissed(this.noteStore);
    return this.refused
      .filter((gone) => isGlobal || this.applies(gone))
      .some((gone) => haveSameProof(gist, gone) || compare(gist, gone) === 'same');
  }

  successorOf({ id }: Lesson): Lesson | undefined {
    return this.noteStore.lessons.find(({ status, replaces }) => status === 'active' && replaces.includes(id));
  }
}
