import { FORMAT, readFile } from '../../vault/folder';
import { formatMarkdown } from '../../vault/frontmatter';
import { linkTarget } from '../../vault/links';
import type { WritableVaultFolder } from '../../vault/writer';
import { isMergeMark } from '../conflict-copies';
import { rewrite } from '../edit';
import { tagFor } from '../format/tags';
import type { Lesson } from '../lesson';
import type { PageWriter } from '../page-writer';
import { leadsInto, linksTo } from './link';

const MARKER = '<!-- Casebook keeps the list below. Write above this line. -->';
const NEWER = /^casebook: (\d+)/m;

const blankPage = (): string => formatMarkdown({ properties: { casebook: FORMAT, tags: [tagFor('topic')] }, body: '' });

const isNewer = (text: string | undefined): boolean => Number(NEWER.exec(text ?? '')?.[1]) > FORMAT;

/** The page without its list. What the user typed into the list moves above it. */
function withoutList(text: string, links: string[] = []): string {
  const [above = '', ...below] = text.replaceAll('\r\n', '\n').split(MARKER);
  // Obsidian may shorten a link when it renames the note.
  const isListed = (link: string): boolean =>
    link.endsWith(']]') &&
    (leadsInto('notes', link) ||
      (link.includes('|') && links.some((listed) => listed.endsWith(`|${linkTarget(link)}]]`))));
  const typed = below
    .join('\n')
    .split('\n')
    .filter((line) => !isMergeMark(line) && !isListed(line.trimEnd().slice(2)));
  return [above.trimEnd(), typed.join('\n').trim()].filter(Boolean).join('\n\n');
}

/** Makes the page's list link to these lessons. They are sorted, so that a change of rank alone rewrites nothing. */
export function writeList(pages: PageWriter, file: string, lessons: Lesson[]): Promise<void> {
  const links = linksTo(lessons).sort();
  const list = links.map((link) => `- ${link}\n`).join('');
  return pages.rewrite(file, (text) =>
    isNewer(text) ? undefined : `${withoutList(text?.trim() ? text : blankPage(), links)}\n\n${MARKER}\n\n${list}`,
  );
}

/** Takes away a page that is no longer needed, or only its list if the user has written on it. */
export async function removeList(vaultFolder: WritableVaultFolder, file: string): Promise<void> {
  const text = readFile(vaultFolder, file);
  if (!text?.includes(MARKER) || isNewer(text)) return;
  if (withoutList(text) === blankPage().trimEnd()) await vaultFolder.writer.trash(file);
  else await rewrite(vaultFolder, file, (now) => now && `${withoutList(now)}\n`);
}
