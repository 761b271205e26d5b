import type { Source } from '../ingest/source';
import { dismissed } from '../notes/dismissed';
import type { Dismissed } from '../notes/history';
import { isRecallable, type Lesson } from '../notes/lesson';
import type { NoteStore } from '../notes/note-store';
import { sameProject } from '../notes/projects';
import { nearestLessons } from '../recall/similar';
import { hasSameTitle, haveSameProof, type Gist } from './likeness';
import { isSystem, systemOf } from './scope';

/** How many of the nearest notes are looked at: one lesson may have a note in several projects. */
const NEAREST = 30;

/** The notes as one source sees them. */
export class Known {
  /** The machine on which the source took place. */
  readonly device: string;
  private refused?: Dismissed[];
  private readonly owned = new Map<string | undefined, boolean>();

  constructor(
    readonly source: Source,
    private readonly noteStore: NoteStore,
  ) {
    this.device = source.device ?? noteStore.vaultFolder.machine.config.device;
  }

  /** It belongs to the source's project alone. */
  isOwn({ project }: Pick<Lesson, 'project'>): boolean {
    const isOwn = this.owned.get(project) ?? sameProject(this.noteStore.projects, project, this.source.project);
    this.owned.set(project, isOwn);
    return isOwn;
  }

  /** It would be recalled in the session that the source came from. */
  applies(lesson: Pick<Lesson, 'project' | 'platform' | 'machine'>): boolean {
    const { project, platform, machine = this.device } = lesson;
    const system = systemOf(this.source);
    const isOtherSystem = platform && system && isSystem(platform) && platform !== system;
    return !isOtherSystem && machine === this.device && (project === undefined || this.isOwn(lesson));
  }

  /** The lessons that apply here and need no more evidence: in force, up to the user, or retired by them. */
  settled(): Lesson[] {
    return this.noteStore.lessons.filter(
      (lesson) => lesson.status !== 'unconfirmed' && lesson.status !== 'superseded' && this.applies(lesson),
    );
  }

  /** Another project's lesson, which may be proposed for all of them. */
  isShareable(lesson: Lesson): boolean {
    const { project, status } = lesson;
    if (project === undefined || status !== 'active' || this.isOwn(lesson)) return false;
    return !this.noteStore.projects.find(project)?.confidential;
  }

  /**
   * For the extractor, which writes lessons and so must see neither another project's nor any that is not trusted. First
   * come those whose error is in the text, and last those that share no word with it, which may be in another language.
   */
  async forExcerpts(text: string): Promise<Lesson[]> {
    const visible = this.noteStore.served.filter((lesson) => this.applies(lesson));
    const similar = await nearestLessons(this.noteStore, visible, text, NEAREST);
    const failing = similar.filter(({ error }) => error && text.includes(error));
    return [...new Set([...failing, ...similar, ...(visible.length <= NEAREST ? visible : [])])];
  }

  /** Of every project and status, nearest first. */
  relativesOf({ title, text, error = '', quotes = [] }: Gist): Promise<Lesson[]> {
    const { noteStore } = this;
    return nearestLessons(noteStore, noteStore.lessons, [title, text, error, ...quotes].join('\n'), NEAREST);
  }

  /** The same quote is enough, because a model words a lesson differently each time. */
  async wasDismissed(gist: Gist, isGlobal: boolean): Promise<boolean> {
    this.refused ??= await dismissed(this.noteStore);
    return this.refused
      .filter((gone) => isGlobal || this.applies(gone))
      .some((gone) => haveSameProof(gist, gone) || hasSameTitle(gist, gone));
  }

  /** The latest replacement of a superseded lesson. */
  successorOf({ id, status }: Lesson, passed: string[] = []): Lesson | undefined {
    if (status !== 'superseded' || passed.includes(id)) return undefined;
    const heirs = this.noteStore.lessons.filter(({ replaces }) => replaces.includes(id));
    return heirs.find(isRecallable) ?? heirs.map((heir) => this.successorOf(heir, [...passed, id])).find(Boolean);
  }
}
