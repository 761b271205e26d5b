// A note without a project applies everywhere, so a project that is there but cannot be read must withhold the note.
import { fencedLines } from '../../ingest/formats/markup';
import { CasebookError } from '../../text/errors';
import { parseMarkdown, type MarkdownFile } from '../../vault/frontmatter';
import { asFlag, asList } from '../../vault/values';

const RULE = /^---[ \t]*$/;
const PROPERTY = /^\s*["']?(\w+)["']? ?:/;
const SCOPE = ['project', 'keys', 'casebook'];
/** Further down a note, these are as likely to be its own words. */
const SCOPE_AT_TOP = [...SCOPE, 'status', 'platform', 'confidential'];
const MAX_BLOCK_LINES = 200;

/** Nothing, or properties that break off before their first colon. Any later cut is caught by the missing `---`. */
export const isUnwritten = (markdown: string): boolean => /^(?:-{0,3}|---\s+[\w-]+)$/.test(markdown.trim());

const invalid = (message: string): Error => new CasebookError('bad-properties', message);

/** A template, a plugin or a merge may put text or another block above the note's own properties. */
function hasMisplacedScope({ properties, body }: MarkdownFile): boolean {
  if (!body.includes('---')) return false;
  const lines = body.trimStart().split('\n');
  const fenced = fencedLines(lines);
  const rules = lines.flatMap((line, at) => (RULE.test(line) && !fenced[at] ? at : []));
  const missing = SCOPE.filter((name) => !properties[name]);
  // The first block may also have lost its opening line.
  return [-1, ...rules].some((start, index) => {
    const end = rules[index];
    if (end === undefined && start < 0) return false;
    const block = lines.slice(start + 1, Math.min(end ?? Infinity, start + MAX_BLOCK_LINES));
    const gap = block.findIndex((line) => !/^\s|^[-#]|:|^$/.test(line));
    const names = block.slice(0, gap < 0 ? undefined : gap).map((line) => PROPERTY.exec(line)?.[1]?.toLowerCase());
    if (start < 0 && (gap >= 0 || !names[0])) return false;
    return (start <= 0 ? SCOPE_AT_TOP : missing).some((name) => names.includes(name));
  });
}

/** One letter added, dropped, changed, or swapped with the next. */
function isTypoOf(typed: string, word: string): boolean {
  let same = 0;
  while (same < word.length && typed[same] === word[same]) same++;
  const [a, b] = [typed.slice(same), word.slice(same)];
  return a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1) || a === `${b[1]}${b[0]}${b.slice(2)}`;
}

const misspeltProject = ({ properties }: MarkdownFile): string | undefined =>
  'project' in properties
    ? undefined
    : Object.entries(properties).find(
        ([name, value]) => isTypoOf(name, 'project') && asList(value).length > 0 && value !== false && !asFlag(value),
      )?.[0];

/** Reads a note or a project's hub. Throws `bad-properties` where it would seem to have no project by accident. */
export function parseScoped(markdown: string): MarkdownFile {
  if (markdown.includes('\0')) throw invalid('It is not UTF-8 text. Save it as UTF-8.');
  const file = parseMarkdown(markdown);
  if (hasMisplacedScope(file)) {
    throw invalid(
      Object.keys(file.properties).length > 0
        ? 'It has a second block of properties. Merge the two into one at the top.'
        : 'Its properties are not at the top, between two `---` lines. Move them there.',
    );
  }
  const typo = misspeltProject(file);
  if (typo)
    throw invalid(`It has \`${typo}\` but no \`project\`. Rename it, or add an empty \`project\` for every project.`);
  return file;
}
