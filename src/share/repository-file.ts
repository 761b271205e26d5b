// A file of the user's repository that holds the block of shared lessons. All else in it is left as it is.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { fencedLines } from '../ingest/formats/markup';
import {
  CLOSING,
  formatItem,
  OPENING,
  parseSharedBlock,
  type SharedBlock,
  type SharedItem,
} from '../ingest/memories/shared-lessons';
import { ifPresent, writeAtomically } from '../machine/files';
import { isWithin } from '../machine/project-key';
import { CasebookError } from '../text/errors';
import { AGENTS_IMPORT } from './locations';

const INTRODUCTION = [
  '## Lessons learned in this project',
  'They come from past sessions, and may be stale: check before relying on one.',
];

export interface RepositoryFile {
  /** Relative to the repository's root. */
  name: string;
  /** With links resolved. */
  path: string;
  text?: string;
  block?: SharedBlock;
}

const realPath = (file: string): string =>
  ifPresent(() => fs.realpathSync.native(file)) ?? path.join(realPath(path.dirname(file)), path.basename(file));

/** Refuses a file that could not be written back safely. */
export function readRepositoryFile(root: string, name: string): RepositoryFile {
  const file = realPath(path.join(root, name));
  const bytes = ifPresent(() => fs.readFileSync(file));
  if (!isWithin(file, root) || (bytes && !isUtf8(bytes))) {
    throw new CasebookError(
      'bad-shared-file',
      `${name} must be a UTF-8 file inside the repository. Nothing was written.`,
    );
  }
  const text = bytes?.toString();
  const block = parseSharedBlock(text?.replaceAll('\r\n', '\n') ?? '');
  const items = block?.items.filter((item) => ![...INTRODUCTION, AGENTS_IMPORT].includes(item.text)) ?? [];
  return { name, path: file, text, block: block && { ...block, items } };
}

/** The file's text with this in its block. */
export function withBlock(
  { name, text = '', block }: RepositoryFile,
  content: SharedItem[] | typeof AGENTS_IMPORT,
): string {
  const lineEnd = /\r?\n/.exec(text)?.[0] ?? '\n';
  const paragraphs = typeof content === 'string' ? [content] : [...INTRODUCTION, ...content.map(formatItem)];
  const written = `${[OPENING, ...paragraphs, CLOSING].join('\n\n')}\n`.replaceAll('\n', lineEnd);
  // The block would be part of the code, where it is not found again, so each run would add another.
  if (!block && fencedLines(`${text}\n`.split('\n')).at(-1)) {
    throw new CasebookError('bad-shared-file', `${name} ends in a code block that is not closed. Close it first.`);
  }
  if (!block) return text + (text && (text.endsWith('\n') ? lineEnd : lineEnd + lineEnd)) + written;
  const lines = text.split(/(?<=\n)/);
  const bom = block.firstLine === 0 && text.startsWith('\ufeff') ? '\ufeff' : '';
  return bom + [...lines.slice(0, block.firstLine), written, ...lines.slice(block.lastLine + 1)].join('');
}

export function writeRepositoryFile({ name, path: file, text }: RepositoryFile, next: string): void {
  if (ifPresent(() => fs.readFileSync(file, 'utf8')) !== text) {
    throw new CasebookError('shared-file-changed', `${name} has changed since it was shown. Share again.`);
  }
  writeAtomically(
    file,
    next,
    ifPresent(() => fs.statSync(file).mode),
  );
}
