import { explainDoubt } from '../../notes/doubts';
import type { Lesson } from '../../notes/lesson';
import type { NoteStore } from '../../notes/note-store';
import { replacedBy } from '../../notes/supersession';
import { clip } from '../../text/shorten';
import { openEvidence } from '../actions/lessons';
import { LANGUAGE, t } from '../strings';
import { button, prose, section } from '../ui/elements';
import { projectName } from '../ui/project-names';
import type { Services } from '../work/services';

/** The note itself is one key away. */
const CHARACTERS_SHOWN = 20_000;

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
  prose(section(left, t.review.lesson), clip(text, CHARACTERS_SHOWN));
  if (avoid.length > 0) section(left, t.review.stops).createEl('pre', { cls: 'casebook-code', text: avoid.join('\n') });

  const evidence = section(right, t.review.quote);
  for (const quote of quotes) evidence.createEl('blockquote', { cls: 'casebook-quote', text: quote });
  if (quotes.length === 0) evidence.createDiv({ cls: 'casebook-note', text: t.review.noQuote });
  if (lesson.sources.length > 0) button(evidence, t.commands.openEvidence, () => openEvidence(services, path));

  for (const old of replacedBy(noteStore, lesson)) {
    const replaced = section(right, t.review.replaces);
    prose(replaced, old.title, 'casebook-subtitle');
    prose(replaced, clip(old.text, CHARACTERS_SHOWN), 'casebook-muted');
  }
}
