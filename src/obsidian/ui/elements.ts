import { ButtonComponent, Notice, setIcon, setTooltip } from 'obsidian';
import { explain } from '../strings';

export type Action = (event: MouseEvent | KeyboardEvent) => unknown;

export const LONG_NOTICE_MS = 12_000;

/** Runs what the user asked for. A failure is shown, and never left to the console. */
export function attempt(work: () => unknown): void {
  (async () => work())().catch((error: unknown) => new Notice(explain(error), LONG_NOTICE_MS));
}

/** Makes any element a button, for the mouse and the keyboard. */
export function pressable(el: HTMLElement, action: Action): HTMLElement {
  el.setAttrs({ role: 'button', tabindex: 0 });
  el.addEventListener('click', (event) => {
    // A row may hold a button of its own.
    if ((event.target as Element).closest('[role=button]') === el) attempt(() => action(event));
  });
  el.addEventListener('keydown', (event) => {
    if (event.target !== el || (event.key !== 'Enter' && event.key !== ' ')) return;
    event.preventDefault();
    attempt(() => action(event));
  });
  return el;
}

export const button = (parent: HTMLElement, text: string, action: Action): ButtonComponent =>
  new ButtonComponent(parent).setButtonText(text).onClick((event) => attempt(() => action(event)));

export function iconButton(parent: HTMLElement, icon: string, label: string, action: Action): HTMLElement {
  const el = pressable(parent.createDiv('clickable-icon'), action);
  setIcon(el, icon);
  setTooltip(el, label);
  return el;
}

export interface Row {
  title: string;
  note?: string;
  flair?: string;
  onPress?: Action;
  /** What pressing does, where the title does not say. */
  hint?: string;
}

/** A line of a list, as in the file explorer and the backlinks. */
export function row(parent: HTMLElement, { title, note, flair, onPress, hint }: Row): HTMLElement {
  const el = parent.createDiv('tree-item-self casebook-row');
  const inner = el.createDiv('tree-item-inner');
  inner.createDiv({ cls: 'casebook-row-title', text: title });
  if (note) inner.createDiv({ cls: 'casebook-note', text: note });
  if (flair) el.createDiv('tree-item-flair-outer').createSpan({ cls: 'tree-item-flair', text: flair });
  if (hint) setTooltip(el, hint);
  if (onPress) pressable(el, onPress).addClass('is-clickable');
  return el;
}

export function section(parent: HTMLElement, heading: string): HTMLElement {
  const el = parent.createEl('section', { cls: 'casebook-section', attr: { 'aria-label': heading } });
  el.createDiv({ cls: 'casebook-heading', text: heading, attr: { role: 'heading', 'aria-level': 3 } });
  return el;
}

/** Shows bold and inline code, and everything else as the text that it is: a Markdown renderer would run HTML. */
export function prose(parent: HTMLElement, text: string, cls = ''): HTMLElement {
  const el = parent.createDiv({ cls: `casebook-prose ${cls}` });
  for (const [at, piece] of text.split(/(\*\*[^*\n]{1,80}\*\*|`[^`\n]{1,400}`)/).entries()) {
    if (at % 2 === 0) el.appendText(piece);
    else if (piece.startsWith('`')) el.createEl('code', { text: piece.slice(1, -1) });
    else el.createEl('strong', { text: piece.slice(2, -2) });
  }
  return el;
}

const nameOf = (el: Element): string => el.getAttribute('aria-label') ?? el.textContent;

/** Draws `el` again, and leaves the keyboard's focus on the control that had it. */
export function redraw(el: HTMLElement, draw: () => void): void {
  const { activeElement } = el.ownerDocument;
  const focused = activeElement && el.contains(activeElement) ? nameOf(activeElement) : undefined;
  el.empty();
  draw();
  if (focused === undefined) return;
  const controls = el.findAll('button, input, select, textarea, [tabindex]');
  controls.find((control) => nameOf(control) === focused)?.focus({ preventScroll: true });
}

/** Returns `draw`, put off while the mouse is down in `el`: a click is lost if its element is replaced before it ends. */
export function betweenClicks(el: HTMLElement, draw: () => void): () => void {
  let [isPressed, isDue] = [false, false];
  const drawIfDue = (): void => {
    if (!isDue || isPressed) return;
    isDue = false;
    draw();
  };
  el.addEventListener('pointerdown', () => (isPressed = true));
  for (const type of ['click', 'pointermove', 'pointerleave'] as const) {
    el.addEventListener(type, ({ buttons }) => {
      isPressed &&= type === 'pointermove' && buttons > 0;
      drawIfDue();
    });
  }
  return () => {
    isDue = true;
    drawIfDue();
  };
}

export function noticeWith(message: string, label: string, action: Action): void {
  const fragment = createFragment();
  fragment.appendText(`${message} `);
  pressable(fragment.createEl('a', { text: label }), action);
  new Notice(fragment, LONG_NOTICE_MS);
}
