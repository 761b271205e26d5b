import path from 'node:path';
import { Keymap, Platform, SuggestModal, type App } from 'obsidian';
import { searchHistory, type SessionHit } from '../../history/search/search';
import { localDay } from '../../text/dates';
import { plain } from '../../text/inert';
import { readFile, type VaultFolder } from '../../vault/folder';
import { openFile } from '../platform/open-file';
import { explain, t } from '../strings';
import { attempt } from '../ui/elements';
import { highlighter } from './highlight';

const RESULTS = 10;
export const MOD = Platform.isMacOS ? '⌘' : 'ctrl';

/** `file:src/app.ts` anywhere in the query, as in Obsidian's own search. */
const FILE_FILTER = /(?:^|\s)file:(?:"([^"]+)"|(\S+))/;

/** The mode of search that finds sessions. `toLessons` opens the other mode with what has been typed. */
export class HistoryModal extends SuggestModal<SessionHit> {
  private highlight = highlighter('');
  /** Searches run one after another, so that the first builds the index for the rest and the last is shown last. */
  private searching: Promise<SessionHit[]> = Promise.resolve([]);

  constructor(
    app: App,
    private readonly vaultFolder: VaultFolder,
    toLessons: (query: string) => void,
  ) {
    super(app);
    this.limit = RESULTS;
    this.modalEl.addClass('casebook-search');
    this.setPlaceholder(t.history.placeholder);
    this.scope.register(['Mod'], 'Enter', (event) => {
      if (!event.isComposing) this.selectActiveSuggestion(event);
      return false;
    });
    this.scope.register([], 'Tab', () => {
      this.close();
      toLessons(this.inputEl.value);
      return false;
    });
    this.setInstructions([
      { command: '↵', purpose: t.search.open },
      { command: `${MOD} ↵`, purpose: t.search.openInTab },
      { command: 'tab', purpose: t.history.toLessons },
    ]);
  }

  getSuggestions(typed: string): Promise<SessionHit[]> {
    this.searching = this.searching.then((earlier) => (typed === this.inputEl.value ? this.find(typed) : earlier));
    return this.searching;
  }

  renderSuggestion({ title, date, project, speaker, match, lessons }: SessionHit, el: HTMLElement): void {
    el.addClass('mod-complex');
    const content = el.createDiv('suggestion-content');
    this.highlight(content.createDiv('suggestion-title'), title);
    this.highlight(content.createDiv('suggestion-note'), `${speaker}: ${match}`);
    for (const lesson of lessons) content.createDiv({ cls: 'suggestion-note', text: t.history.lesson(lesson) });
    const about = [localDay(new Date(date)), project].filter(Boolean).join(' · ');
    el.createDiv({ cls: 'suggestion-aux casebook-note', text: about });
  }

  onChooseSuggestion({ path: absolutePath, match }: SessionHit, event: MouseEvent | KeyboardEvent): void {
    const file = path.relative(this.vaultFolder.root, absolutePath).replaceAll('\\', '/');
    attempt(() => openFile(this.app, file, Keymap.isModEvent(event), lineOf(readFile(this.vaultFolder, file), match)));
  }

  private async find(typed: string): Promise<SessionHit[]> {
    const [, quoted, file = quoted] = FILE_FILTER.exec(typed) ?? [];
    const query = typed.replace(FILE_FILTER, ' ');
    this.highlight = highlighter(query);
    this.emptyStateText = t.history.none;
    try {
      return await searchHistory(this.vaultFolder, { query, file, limit: RESULTS, lessonScope: 'everywhere' });
    } catch (error) {
      this.emptyStateText = explain(error);
      return [];
    }
  }
}

/** The last line that has `words`, since a slice's title repeats its first. Zero if none does. */
const lineOf = (text = '', words: string): number =>
  Math.max(
    0,
    plain(text)
      .split('\n')
      .findLastIndex((line) => line.includes(words)),
  );
