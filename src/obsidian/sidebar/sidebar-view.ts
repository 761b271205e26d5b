import { ItemView, type App, type WorkspaceLeaf } from 'obsidian';
import { openGraph } from '../actions/graph';
import { openReview } from '../review/review-view';
import { askWhatClaudeSees } from '../search/preview-dialog';
import { openSearch } from '../search/search-modal';
import { askToConnect } from '../setup/connect-dialog';
import { t } from '../strings';
import { betweenClicks, button, iconButton, prose, redraw } from '../ui/elements';
import type { Services } from '../work/services';
import { drawAlerts } from './alerts';
import { drawChart } from './chart';
import { Health } from './health';
import { JobList } from './job-list';
import { drawProjects, drawSources } from './lists';
import { openSidebar, SIDEBAR } from './open';
import { SuggestionList } from './suggestion-list';
import { drawWeek } from './week';

export class SidebarView extends ItemView {
  override navigation = false;
  readonly suggestions: SuggestionList;
  private readonly health = new Health();

  constructor(
    leaf: WorkspaceLeaf,
    private readonly services: Services,
  ) {
    super(leaf);
    this.suggestions = new SuggestionList(createDiv(), services);
  }

  getViewType(): string {
    return SIDEBAR;
  }

  getDisplayText(): string {
    return 'Casebook';
  }

  override getIcon(): string {
    return 'book-marked';
  }

  protected override async onOpen(): Promise<void> {
    const { services, contentEl, suggestions } = this;
    const { jobs, overview } = services;
    contentEl.addClass('casebook-sidebar');
    const toolbar = contentEl.createDiv('nav-buttons-container');
    iconButton(toolbar, 'search', t.commands.search, () => openSearch(services));
    iconButton(toolbar, 'inbox', t.commands.review, () => openReview(this.app));
    iconButton(toolbar, 'eye', t.commands.preview, () => askWhatClaudeSees(services));
    iconButton(toolbar, 'git-fork', t.commands.graph, () => openGraph(services));

    const jobList = new JobList(contentEl.createDiv());
    const body = contentEl.createDiv();
    contentEl.append(suggestions.el);
    const draw = (): void => {
      toolbar.toggle(overview.snapshot.state === 'ready');
      redraw(body, () => this.drawBody(body));
      suggestions.draw();
    };
    this.registerEvent(jobs.on('change', () => jobList.show(jobs.shown)));
    this.registerEvent(overview.on('change', betweenClicks(contentEl, draw)));
    jobList.show(jobs.shown);
    draw();
  }

  private drawBody(body: HTMLElement): void {
    const { services } = this;
    const { snapshot } = services.overview;
    if (snapshot.state === 'loading') return void body.createDiv({ cls: 'pane-empty', text: t.loading });
    if (snapshot.state === 'ready') {
      const parts = [drawAlerts, drawWeek, this.health.draw, drawChart, drawSources, drawProjects];
      return parts.forEach((drawPart) => drawPart(body, snapshot, services));
    }
    const empty = body.createDiv('casebook-empty');
    prose(empty, snapshot.message, snapshot.state === 'broken' ? 'casebook-error' : '');
    if (snapshot.state === 'broken') button(empty, t.retry, services.overview.refresh);
    button(empty, t.connect.open, () => askToConnect(services)).setCta();
  }
}

export async function showSuggestions(app: App): Promise<void> {
  const { view } = await openSidebar(app);
  if (view instanceof SidebarView) await view.suggestions.analyse();
}
