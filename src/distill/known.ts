import type { Source } from '../ingest/source';
import { dismissed } from '../notes/apply';
import type { Dismissed } from '../notes/history';
import type { Lesson } from '../notes/lesson';
import type { Library } from '../notes/library';
import { sameProject } from '../notes/projects';
import type { SimilarLessons } from '../recall/similar';
import { compare, haveSameProof, type Gist } from './likeness';
import { isSystem, systemOf } from './scope';

/** How many of the nearest notes a candidate is compared with: one lesson may have a note in several projects. */
const RELATIVES = 30;

/** The library as one source sees it. */
export class Known {
  private refused?: Dismissed[];

  constructor(
    readonly source: Source,
    private readonly library: Library,
    private readonly similar: SimilarLessons,
  ) {}

  /** It belongs to the source's project alone. */
  isOwn({ project }: Pick<Lesson, 'project'>): boolean {
    return sameProject(this.library.projects, project, this.source.project);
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
    return !this.library.projects.find(project)?.confidential;
  }

  /** For the extractor, which must see neither another project's lessons nor any that is yet to be trusted. */
  async similarTo(text: string, limit: number): Promise<Lesson[]> {
    const visible = this.library.lessons.filter((lesson) => lesson.status === 'active' && this.applies(lesson));
    return visible.length <= limit ? visible : this.similar(visible, text, limit);
  }

  /** For code alone: of every project and status. */
  relativesOf({ title, text, error = '' }: Gist): Promise<Lesson[]> {
    return this.similar(this.library.lessons, `${title}\n${text}\n${error}`, RELATIVES);
  }

  /** The same proof is enough, since a model words a lesson differently each time that it meets it. */
  wasDismissed(gist: Gist, isGlobal: boolean): boolean {
    this.refused ??= dismissed(this.library);
    return this.refused
      .filter((gone) => isGlobal || this.applies(gone))
      .some((gone) => haveSameProof(gist, gone) || compare(gist, gone) === 'same');
  }

  successorOf({ id }: Lesson): Lesson | undefined {
    return this.library.lessons.find(({ status, replaces }) => status === 'active' && replaces.includes(id));
  }
}
