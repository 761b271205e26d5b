// Opens a lesson's source at the words that the lesson quotes.
import { MarkdownView, Notice, type TFile } from 'obsidian';
import type { Lesson } from '../../notes/lesson';
import { sourceLinks } from '../../notes/links/sources';
import type { Projects } from '../../notes/projects';
import { localDay } from '../../text/dates';
import { plain } from '../../text/inert';
import { clip, oneLine } from '../../text/shorten';
import { FOLDER } from '../../vault/folder';
import { parseDocument } from '../../vault/frontmatter';
import { linkTarget } from '../../vault/links';
import { asText } from '../../vault/values';
import { t } from '../strings';
import type { Choice } from '../ui/dialogs';
import { projectName } from '../ui/project-names';
import type { Services } from '../work/services';
import { locateQuote } from './find-quote';
import { lessonAt } from './lessons';

const QUOTE_CHARACTERS = 140;

async function openAtQuote({ app }: Services, file: TFile, { quotes }: Lesson): Promise<void> {
  const leaf = app.workspace.getLeaf('tab');
  // The reading view has no selection.
  await leaf.openFile(file, { state: { mode: 'source' } });
  if (!(leaf.view instanceof MarkdownView)) return;
  const { editor } = leaf.view;
  const found = locateQuote(editor.getValue(), quotes);
  if (!found) return;
  const [from, to] = [editor.offsetToPos(found.start), editor.offsetToPos(found.end)];
  editor.setSelection(from, to);
  editor.scrollIntoView({ from, to }, true);
}

/** A note keeps only its first few quotes, so a later source goes by its title. */
async function describe(services: Services, projects: Projects, file: TFile, lesson: Lesson): Promise<Choice> {
  const text = file.extension === 'md' ? await services.app.vault.cachedRead(file) : '';
  const { properties } = parseDocument(text);
  const [title = file.basename, project, date] = [properties.title, properties.project, properties.date].map(asText);
  const quote = locateQuote(text, lesson.quotes)?.quote;
  const about = [date ?? localDay(new Date(file.stat.mtime)), project && projectName(projects, project)];
  return {
    title: quote ? `“${clip(oneLine(quote), QUOTE_CHARACTERS)}”` : plain(title),
    note: about.filter(Boolean).join(' · '),
    choose: () => openAtQuote(services, file, lesson),
  };
}

export async function openEvidence(services: Services, path: string): Promise<void> {
  const { app, connection, dialogs } = services;
  const noteStore = await connection.noteStore();
  const lesson = await lessonAt(noteStore, path);
  const links = sourceLinks(lesson).map(linkTarget);
  // Obsidian shortens a link when it rewrites it after a rename.
  const files = links.flatMap((link) => {
    const find = (target: string): TFile | null => app.metadataCache.getFirstLinkpathDest(target, '');
    return find(`${FOLDER}/${link}`) ?? find(link) ?? [];
  });
  if (files.length > 1) {
    const choices = files.map((file) => describe(services, noteStore.projects, file, lesson));
    dialogs.pick(t.lesson.pickSource, await Promise.all(choices));
  } else if (files[0]) await openAtQuote(services, files[0], lesson);
  else new Notice(links.length > 0 ? t.lesson.sourceElsewhere : t.lesson.noSource);
}
