import { DropdownComponent, Keymap, MarkdownView, Notice, type App, type SuggestModal } from 'obsidian';
import { KINDS, type Lesson } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';
import { summarise } from '../../notes/summary';
import { clip } from '../../text/shorten';
import { linkTo } from '../../vault/links';
import { openFile } from '../platform/open-file';
import { inVault } from '../platform/paths';
import { t } from '../strings';
import { attempt } from '../ui/elements';
import { projectName } from '../ui/project-names';
import { keepNewest } from '../work/lesson-tally';
import type { Services } from '../work/services';
import { highlighter } from './highlight';
import { HistoryModal } from './history-modal';
import type { LessonSearch } from './lesson-search';
import { MOD, ModeModal } from './mode-modal';

const RESULTS = 20;
const SUMMARY_CHARACTERS = 110;

class SearchModal extends ModeModal<Lesson> {
  private readonly kind: DropdownComponent;
  private readonly project: DropdownComponent;
  private readonly progressEl: HTMLElement;
  /** Each spelling of a project that the lessons use, with the name that it is shown by. */
  private readonly projectNames: Map<string | undefined, string>;
  private readonly closing = new AbortController();

  constructor(
    app: App,
    private readonly noteStore: NoteStore,
    private readonly search: LessonSearch,
    toHistory: (query: string) => void,
  ) {
    const instructions = [
      { command: 'shift ↵', purpose: t.search.insertLink },
      { command: `${MOD} K`, purpose: t.search.byKind },
      { command: `${MOD} P`, purpose: t.search.byProject },
      { command: 'tab', purpose: t.history.toHistory },
    ];
    super(app, instructions, toHistory);
    const { lessons, projects } = noteStore;
    const spellings = new Set([undefined, ...lessons.map(({ project }) => project)]);
    this.projectNames = new Map([...spellings].map((project) => [project, projectName(projects, project)]));
    this.limit = RESULTS;
    this.emptyStateText = t.search.none;
    this.setPlaceholder(t.search.placeholder);

    const filters = createDiv('casebook-line casebook-filters');
    this.resultContainerEl.before(filters);
    this.kind = this.addFilter(
      filters,
      'K',
      t.search.anyKind,
      KINDS.map((kind) => [kind, t.kinds[kind]]),
    );
    this.project = this.addFilter(
      filters,
      'P',
      t.search.anyProject,
      [...new Set(this.projectNames.values())].map((name) => [name, name]),
    );
    this.progressEl = filters.createDiv({ cls: 'casebook-note', text: t.search.indexing });
    this.chooseWith('Shift');
  }

  override onOpen(): void {
    void super.onOpen();
    attempt(async () => {
      await this.search.update(this.noteStore.lessons, this.closing.signal);
      this.progressEl.remove();
      if (this.inputEl.value) this.searchAgain();
    });
  }

  override onClose(): void {
    this.closing.abort();
    super.onClose();
  }

  /** What is in force comes before what was superseded, retired or is still waiting. */
  getSuggestions(query: string): Lesson[] {
    this.highlight = highlighter(query);
    const [kind, project] = [this.kind.getValue(), this.project.getValue()];
    const find = (isActive: boolean, limit: number): Lesson[] => {
      const accepts = (lesson: Lesson): boolean =>
        (lesson.status === 'active') === isActive &&
        (!kind || lesson.kind === kind) &&
        (!project || this.projectNames.get(lesson.project) === project);
      if (query.trim()) return this.search.find(query, limit, accepts);
      const newest: Lesson[] = [];
      for (const lesson of this.noteStore.lessons) if (accepts(lesson)) keepNewest(newest, lesson, limit);
      return newest;
    };
    const active = find(true, RESULTS);
    return active.length < RESULTS ? [...active, ...find(false, RESULTS - active.length)] : active;
  }

  renderSuggestion(lesson: Lesson, el: HTMLElement): void {
    const { title, kind, status, project } = lesson;
    const label = status === 'active' ? t.kinds[kind] : t.statuses[status];
    const summary = clip(summarise(lesson, Infinity), SUMMARY_CHARACTERS);
    this.drawResult(el, title, summary, `${label} · ${this.projectNames.get(project)}`);
  }

  onChooseSuggestion({ path }: Lesson, event: MouseEvent | KeyboardEvent): void {
    attempt(() => (event.shiftKey ? this.insertLink(path) : openFile(this.app, path, Keymap.isModEvent(event))));
  }

  private insertLink(path: string): void {
    const { workspace, vault, fileManager } = this.app;
    const view = workspace.getActiveViewOfType(MarkdownView);
    if (!view?.file) return void new Notice(t.search.noEditor);
    const file = vault.getFileByPath(inVault(path));
    view.editor.replaceSelection(file ? fileManager.generateMarkdownLink(file, view.file.path) : linkTo(path));
  }

  /** `key`, with Ctrl or Cmd, steps through the options. */
  private addFilter(parent: HTMLElement, key: string, any: string, options: [string, string][]): DropdownComponent {
    const menu = new DropdownComponent(parent).addOption('', any).addOptions(Object.fromEntries(options));
    menu.selectEl.setAttr('aria-label', any);
    this.scope.register(['Mod'], key, () => {
      const { selectEl } = menu;
      menu.setValue(selectEl.options[(selectEl.selectedIndex + 1) % selectEl.length]?.value ?? '');
      this.searchAgain();
      return false;
    });
    return menu.onChange(() => this.searchAgain());
  }

  private searchAgain(): void {
    this.inputEl.dispatchEvent(new Event('input'));
    this.inputEl.focus();
  }
}

function show<Item>({ dialogs }: Services, modal: SuggestModal<Item>, query: string): void {
  dialogs.show(modal);
  if (!query) return;
  modal.inputEl.value = query;
  modal.inputEl.dispatchEvent(new Event('input'));
}

export async function openSearch(services: Services, query = ''): Promise<void> {
  const { app, connection, search } = services;
  const toHistory = (typed: string): void => attempt(() => openHistory(services, typed));
  show(services, new SearchModal(app, await connection.noteStore(), search, toHistory), query);
}

export async function openHistory(services: Services, query = ''): Promise<void> {
  const { vaultFolder } = await services.connection.noteStore();
  const toLessons = (typed: string): void => attempt(() => openSearch(services, typed));
  show(services, new HistoryModal(services.app, vaultFolder, toLessons), query);
}
