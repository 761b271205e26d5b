import path from 'node:path';
import { Keymap, type App } from 'obsidian';
import { searchHistory, type SessionHit } from '../../history/search/search';
import { localDay } from '../../text/dates';
import { plain } from '../../text/inert';
import { readFile, type VaultFolder } from '../../vault/folder';
import { openFile } from '../platform/open-file';
import { explain, t } from '../strings';
import { attempt } from '../ui/elements';
import { highlighter } from './highlight';
import { ModeModal } from './mode-modal';

const RESULTS = 10;

/** `file:src/app.ts` anywhere in the query, as in Obsidian's own search. */
const FILE_FILTER = /(?:^|\s)file:(?:"([^"]+)"|(\S+))/;

/** The mode of search that finds sessions. */
export class HistoryModal extends ModeModal<SessionHit> {
  /** Searches run one after another, so that the first builds the index for the rest and the last is shown last. */
  private searching: Promise<SessionHit[]> = Promise.resolve([]);

  constructor(
    app: App,
    private readonly vaultFolder: VaultFolder,
    toLessons: (query: string) => void,
  ) {
    super(app, [{ command: 'tab', purpose: t.history.toLessons }], toLessons);
    this.limit = RESULTS;
    this.setPlaceholder(t.history.placeholder);
  }

  getSuggestions(typed: string): Promise<SessionHit[]> {
    this.searching = this.searching.then((earlier) => (typed === this.inputEl.value ? this.find(typed) : earlier));
    return this.searching;
  }

  renderSuggestion({ title, date, project, speaker, match, lessons }: SessionHit, el: HTMLElement): void {
    const about = [localDay(new Date(date)), project].filter(Boolean).join(' · ');
    const content = this.drawResult(el, title, `${speaker}: ${match}`, about);
    for (const lesson of lessons) content.createDiv({ cls: 'suggestion-note', text: t.history.lesson(lesson) });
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
