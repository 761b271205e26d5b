import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, writeAtomically } from '../machine/files';
import type { Machine } from '../machine/machine';
import { CasebookError } from '../text/errors';

export const DIGESTS = ['knowledge.md', 'gotchas.md'];

const OPENING = '<!-- casebook: lessons from past sessions -->';
const CLOSING = '<!-- /casebook -->';
// A carriage return before the block is ours only if an editor has given the block's own lines one too.
const BLOCK = new RegExp(`(\\r\\n(?=${OPENING}\\r)|\\n)?${OPENING}([^]*?)${CLOSING}(?:\\r?\\n)?`);
const OUR_IMPORT = /^@.*\/(knowledge|gotchas)\.md$/;

/** Claude Code reads an import as Markdown first, and silently drops one with `#`, `_x_` or other markup in it. */
const isImportable = (folder: string): boolean =>
  /^(?:[\p{L}\p{M}\p{N} /.:-]|(?<=[a-z\d])[_~](?=[a-z\d]))+$/iu.test(folder);

const slashed = (folder: string): string => folder.split(path.sep).join('/');

/** A CLAUDE.md kept with the user's dotfiles is a link. Its target is edited, so that the link survives. */
export function claudeMdOf({ claudeDir }: Machine): string {
  const file = path.join(claudeDir, 'CLAUDE.md');
  return ifPresent(() => fs.lstatSync(file).isSymbolicLink() && fs.realpathSync(file)) || file;
}

/** The link that stands in for a folder whose own path cannot be imported. */
export const aliasOf = ({ claudeDir }: Machine): string => path.join(claudeDir, 'casebook');

export const needsAlias = (root: string): boolean => !isImportable(slashed(root));

function removeAlias(machine: Machine): void {
  if (ifPresent(() => fs.lstatSync(aliasOf(machine)).isSymbolicLink())) fs.unlinkSync(aliasOf(machine));
}

function importFolder(machine: Machine, root: string): string {
  removeAlias(machine);
  if (!needsAlias(root)) return root;
  if (fs.existsSync(aliasOf(machine))) {
    throw new CasebookError('in-the-way', `${aliasOf(machine)} is not Casebook's. Move it away and connect again.`);
  }
  fs.symlinkSync(root, aliasOf(machine), 'junction');
  return `./${path.relative(path.dirname(claudeMdOf(machine)), aliasOf(machine))}`;
}

/** Latin-1 maps bytes to characters one to one, so the user's own text survives whatever its encoding. */
function editBytes(file: string, change: (bytes: string | undefined) => string | undefined): void {
  const before = ifPresent(() => fs.readFileSync(file, 'latin1'));
  const after = change(before);
  if (after === before) return;
  if (after === undefined) fs.rmSync(file);
  else
    writeAtomically(
      file,
      Buffer.from(after, 'latin1'),
      ifPresent(() => fs.statSync(file).mode),
    );
}

/** Lines that the user typed between the markers. */
const typedInside = (inner = ''): string[] => inner.split(/\r?\n/).filter((line) => line && !OUR_IMPORT.test(line));

export function addImports(machine: Machine, root: string): void {
  fs.mkdirSync(machine.claudeDir, { recursive: true });
  const folder = slashed(importFolder(machine, root)).replaceAll(' ', '\\ ');
  const imports = DIGESTS.map((digest) => Buffer.from(`@${folder}/${digest}`).toString('latin1'));
  const block = (inner?: string): string => `${[OPENING, ...imports, ...typedInside(inner), CLOSING].join('\n')}\n`;
  // The line break before the block marks a file that was there before, which `removeImports` must keep.
  editBytes(claudeMdOf(machine), (bytes) => {
    if (bytes === undefined) return block();
    if (!BLOCK.test(bytes)) return `${bytes}\n${block()}`;
    return bytes.replace(BLOCK, (_, lineBreak: string | undefined, inner: string) => (lineBreak ?? '') + block(inner));
  });
}

export function removeImports(machine: Machine): void {
  removeAlias(machine);
  editBytes(claudeMdOf(machine), (bytes) => {
    const block = BLOCK.exec(bytes ?? '');
    if (!bytes || !block) return bytes;
    const before = bytes.slice(0, block.index);
    const after = [...typedInside(block[2]), bytes.slice(block.index + block[0].length)].join('\n');
    if (!before && !after && !block[1]) return undefined;
    return before + (before && after && !before.endsWith('\n') ? '\n' : '') + after;
  });
}
