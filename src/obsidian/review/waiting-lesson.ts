import { doubtOf, explainDoubt } from '../../notes/doubts';
import type { Lesson } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';
import { replacedBy } from '../../notes/supersession';
import { clip } from '../../text/shorten';
import { openEvidence } from '../actions/evidence';
import { LANGUAGE, t } from '../strings';
import { button, prose, section } from '../ui/elements';
import { projectName } from '../ui/project-names';
import type { Services } from '../work/services';

/** The note itself is one key away. */
const CHARACTERS_SHOWN = 20_000;

/** Whatever follows a fence, other than the name of a language, must stay in sight: Claude would read it. */
const CODE_BLOCK = /(?:```|~~~)[\w+#-]{0,12}[ \t]*\n([^]*?)\n[ \t]*(?:```|~~~)(?=[ \t]*(?:\n|$))/;

function drawText(el: HTMLElement, text: string, cls = ''): void {
  for (const [at, piece] of clip(text, CHARACTERS_SHOWN).split(CODE_BLOCK).entries()) {
    if (at % 2 === 1) el.createEl('pre', { cls: 'casebook-code', text: piece });
    else
      for (const paragraph of piece.split(/\n{2,}/))
        if (paragraph.trim()) prose(el, paragraph.trim(), `casebook-paragraph ${cls}`);
  }
}

/** Everything that accepting it would put in front of Claude, beside its proof and what it would replace. */
export function drawWaitingLesson(el: HTMLElement, lesson: Lesson, noteStore: NoteStore, services: Services): void {
  const { title, kind, project, platform, pinned, text, avoid, quotes, path } = lesson;
  const facts = [t.kinds[kind], projectName(noteStore.projects, project), platform, pinned && t.review.done.pinned];
  prose(el, title, 'casebook-title');
  el.createDiv({ cls: 'casebook-note', text: facts.filter(Boolean).join(' · ') });
  const reason = explainDoubt(lesson, LANGUAGE);
  if (reason) prose(el, reason, 'casebook-card casebook-alert');

  const columns = el.createDiv('casebook-columns');
  const [left, right] = [columns.createDiv(), columns.createDiv()];
  drawText(section(left, t.review.lesson), text);
  if (avoid.length > 0) section(left, t.review.stops).createEl('pre', { cls: 'casebook-code', text: avoid.join('\n') });

  const evidence = section(right, t.review.quote);
  for (const quote of quotes) evidence.createEl('blockquote', { cls: 'casebook-quote', text: quote });
  if (quotes.length === 0) evidence.createDiv({ cls: 'casebook-note', text: t.review.noQuote });
  if (lesson.sources.length > 0) button(evidence, t.commands.openEvidence, () => openEvidence(services, path));

  const olds = replacedBy(noteStore, lesson);
  if (olds.length === 0) return;
  const replaced = section(right, doubtOf(lesson) === 'retirement' ? t.review.retires : t.review.replaces);
  for (const old of olds) {
    const card = replaced.createDiv('casebook-card');
    prose(card, old.title, 'casebook-subtitle');
    card.createDiv({ cls: 'casebook-note casebook-paragraph', text: projectName(noteStore.projects, old.project) });
    if (project && !old.project)
      prose(card, t.review.replacesEverywhere, 'casebook-card casebook-alert casebook-paragraph');
    drawText(card, old.text, 'casebook-muted');
  }
}
