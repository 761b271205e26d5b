import { Platform, SuggestModal, type App, type Instruction } from 'obsidian';
import { t } from '../strings';
import { highlighter } from './highlight';

export const MOD = Platform.isMacOS ? '⌘' : 'ctrl';

/** What the two modes of search share. Tab calls `toOtherMode` with what has been typed. */
export abstract class ModeModal<Item> extends SuggestModal<Item> {
  protected highlight = highlighter('');

  constructor(app: App, instructions: Instruction[], toOtherMode: (query: string) => void) {
    super(app);
    this.modalEl.addClass('casebook-search');
    this.chooseWith('Mod');
    this.scope.register([], 'Tab', () => {
      this.close();
      toOtherMode(this.inputEl.value);
      return false;
    });
    this.setInstructions([
      { command: '↵', purpose: t.search.open },
      { command: `${MOD} ↵`, purpose: t.search.openInTab },
      ...instructions,
    ]);
  }

  protected chooseWith(modifier: 'Mod' | 'Shift'): void {
    this.scope.register([modifier], 'Enter', (event) => {
      if (!event.isComposing) this.selectActiveSuggestion(event);
      return false;
    });
  }

  /** Returns the element to which further lines can be added. */
  protected drawResult(el: HTMLElement, title: string, note: string, aside: string): HTMLElement {
    el.addClass('mod-complex');
    const content = el.createDiv('suggestion-content');
    this.highlight(content.createDiv('suggestion-title'), title);
    this.highlight(content.createDiv('suggestion-note'), note);
    el.createDiv({ cls: 'suggestion-aux casebook-note', text: aside });
    return content;
  }
}
