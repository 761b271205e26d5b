import { CasebookError } from '../../text/errors';
import { parseMarkdown, type MarkdownFile } from '../../vault/frontmatter';

const SCOPING_PROPERTIES = /^---\n(?:[\w #-][^\n]{0,500}\n){0,40}?(?:project|keys|casebook):/m;

/**
 * Reads a note or a project's hub. Where one would seem to have no properties, and so no project, by accident, it throws
 * `bad-properties` instead.
 */
export function parseScoped(markdown: string): MarkdownFile {
  if (markdown.includes('\0')) throw new CasebookError('bad-properties', 'It is not UTF-8 text. Save it as UTF-8.');
  const file = parseMarkdown(markdown);
  const start = Object.keys(file.properties).length === 0 ? file.body.search(SCOPING_PROPERTIES) : -1;
  if (start >= 0 && !/```|~~~/.test(file.body.slice(0, start))) {
    throw new CasebookError('bad-properties', 'Its properties are not at the top. Move what stands above them.');
  }
  return file;
}
