import { ItemView, Scope, type App, type WorkspaceLeaf } from 'obsidian';
import { doubtOf } from '../../notes/doubts';
import type { Lesson } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';
import { accept, inbox, INBOX_LIMIT, reject, setPinned, setScope, undo } from '../../notes/review';
import { openFile } from '../platform/open-file';
import { t } from '../strings';
import { attempt, betweenClicks, button, redraw, row } from '../ui/elements';
import { projectName } from '../ui/project-names';
import type { Services } from '../work/services';
import { drawWaitingLesson } from './waiting-lesson';

export const REVIEW = 'casebook-review';

export async function openReview({ workspace }: App): Promise<void> {
  const leaf = workspace.getLeavesOfType(REVIEW)[0] ?? workspace.getLeaf('tab');
  await leaf.setViewState({ type: REVIEW, active: true });
  await workspace.revealLeaf(leaf);
}

const KEYS = { accept: 'A', edit: 'E', reject: 'R', pin: 'P', scope: 'S' } as const;
type Decision = keyof typeof KEYS;

/** The letter on the key. Under a layout without Latin letters, such as Korean, it is the one at that position. */
const keyOf = ({ key, code }: KeyboardEvent): string =>
  /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace(/^Key/, '');

export class ReviewView extends ItemView {
  private waiting: Lesson[] = [];
  /** By id, in the order first shown. Pinning or editing a lesson changes its rank, and must not move it. */
  private readonly places = new Map<string, number>();
  private selected?: Lesson;
  private drawnId?: string;
  private lastResult = '';
  private isDeciding = false;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly services: Services,
  ) {
    super(leaf);
    const moves: Record<string, number> = { J: 1, ArrowDown: 1, K: -1, ArrowUp: -1 };
    this.scope = new Scope(this.app.scope);
    this.scope.register(null, null, (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return undefined;
      const key = keyOf(event);
      const decision = this.decisions.find((one) => KEYS[one] === key);
      const step = moves[key];
      if (step) this.move(step);
      else if (!decision && key !== 'U') return undefined;
      // A key that is held down must not accept lessons that nobody has read.
      else if (!event.repeat) attempt(() => (decision ? this.decide(decision) : this.undo()));
      return false;
    });
  }

  getViewType(): string {
    return REVIEW;
  }

  getDisplayText(): string {
    return t.review.title;
  }

  override getIcon(): string {
    return 'inbox';
  }

  protected override async onOpen(): Promise<void> {
    this.contentEl.addClass('casebook-review');
    const draw = betweenClicks(this.contentEl, () => this.draw());
    this.registerEvent(this.services.overview.on('change', draw));
    this.draw();
  }

  private get position(): number {
    return this.waiting.findIndex(({ id }) => id === this.selected?.id);
  }

  private get decisions(): Decision[] {
    if (!this.selected) return [];
    // A request to retire a lesson never becomes a lesson itself.
    return doubtOf(this.selected) === 'retirement' ? ['accept', 'reject'] : (Object.keys(KEYS) as Decision[]);
  }

  private move(step: number): void {
    this.select(this.waiting[this.position + step] ?? this.selected);
  }

  private select(lesson: Lesson | undefined): void {
    this.selected = lesson;
    this.draw();
    this.contentEl.querySelector('.is-active')?.scrollIntoView({ block: 'nearest' });
  }

  /** One change at a time: a second key press would land on a lesson that is not on the screen yet. */
  private async change(work: (noteStore: NoteStore) => Promise<string>): Promise<void> {
    if (this.isDeciding) return;
    this.isDeciding = true;
    try {
      this.lastResult = await this.services.refresher.change(work);
    } finally {
      this.isDeciding = false;
    }
    this.draw();
  }

  private async decide(decision: Decision): Promise<void> {
    const lesson = this.selected;
    if (!lesson) return;
    const { done } = t.review;
    const run = (act: (noteStore: NoteStore) => Promise<Lesson>, result: string): Promise<void> =>
      this.change(async (noteStore) => `${result}: ${(await act(noteStore)).title}`);
    switch (decision) {
      case 'accept':
        return run((noteStore) => accept(noteStore, lesson), done.accepted);
      case 'reject':
        return run((noteStore) => reject(noteStore, lesson), done.rejected);
      case 'pin':
        return run(
          (noteStore) => setPinned(noteStore, lesson, !lesson.pinned),
          lesson.pinned ? done.unpinned : done.pinned,
        );
      case 'edit':
        return openFile(this.app, lesson.path, 'split');
      case 'scope': {
        const { projects } = await this.services.connection.noteStore();
        const choices = [undefined, ...projects.all.map(({ name }) => name)].map((project) => ({
          title: projectName(projects, project),
          choose: () => run((noteStore) => setScope(noteStore, lesson, project), done.moved),
        }));
        return this.services.dialogs.pick(t.review.pickScope, choices);
      }
    }
  }

  private undo(): Promise<void> {
    return this.change(async (noteStore) => {
      const undone = await undo(noteStore);
      if (!undone) return t.review.nothingToUndo;
      const { lesson, action } = undone;
      if (lesson.status === 'review') this.selected = lesson;
      return `${t.review.undone[action] ?? t.review.done.undone}: ${lesson.title}`;
    });
  }

  private draw(): void {
    const { contentEl } = this;
    const { snapshot } = this.services.overview;
    if (snapshot.state !== 'ready') {
      this.selected = undefined;
      const text = snapshot.state === 'loading' ? t.loading : snapshot.message;
      return contentEl.replaceChildren(createDiv({ cls: 'casebook-empty', text }));
    }
    const { noteStore } = snapshot;
    const before = Math.max(this.position, 0);
    const ranked = inbox(noteStore).slice(0, INBOX_LIMIT);
    const { places } = this;
    for (const { id } of ranked) if (!places.has(id)) places.set(id, places.size);
    this.waiting = ranked.sort((a, b) => places.get(a.id)! - places.get(b.id)!);
    this.selected = this.waiting[this.position] ?? this.waiting[before] ?? this.waiting.at(-1);

    const scrolled = contentEl.findAll('.casebook-scroller').map((el) => el.scrollTop);
    // The list keeps its place, and another lesson starts at its top.
    if (this.drawnId !== this.selected?.id) scrolled.pop();
    this.drawnId = this.selected?.id;
    redraw(contentEl, () => {
      const panes = contentEl.createDiv('casebook-review-panes');
      if (this.selected) {
        this.drawList(panes.createDiv('casebook-review-list casebook-scroller'), noteStore);
        drawWaitingLesson(
          panes.createDiv('casebook-review-lesson casebook-scroller'),
          this.selected,
          noteStore,
          this.services,
        );
      } else {
        panes.createDiv({ cls: 'casebook-empty', text: t.review.empty });
      }
      this.drawButtons(contentEl.createDiv('casebook-review-bar'));
    });
    contentEl.findAll('.casebook-scroller').forEach((el, at) => (el.scrollTop = scrolled[at] ?? 0));
  }

  private drawList(list: HTMLElement, { projects }: NoteStore): void {
    for (const lesson of this.waiting) {
      const note = `${t.kinds[lesson.kind]} · ${projectName(projects, lesson.project)}`;
      const el = row(list, { title: lesson.title, note, onPress: () => this.select(lesson) });
      el.toggleClass('is-active', lesson === this.selected);
    }
  }

  private drawButtons(bar: HTMLElement): void {
    const add = (label: string, key: string, action: () => unknown): HTMLElement => {
      const { buttonEl } = button(bar, label, action);
      buttonEl.setAttr('aria-keyshortcuts', key);
      buttonEl.createEl('kbd', { text: key, attr: { 'aria-hidden': true } });
      return buttonEl;
    };
    for (const decision of this.decisions) {
      const label = decision === 'pin' && this.selected?.pinned ? t.review.unpin : t.review[decision];
      add(label, KEYS[decision], () => this.decide(decision)).toggleClass('mod-cta', decision === 'accept');
    }
    add(t.undo, 'U', () => this.undo());
    bar.createDiv({ cls: 'casebook-note casebook-grow', text: this.lastResult, attr: { role: 'status' } });
  }
}
