// The marked block of imports that Casebook keeps in one of the user's instruction files.
import fs from 'node:fs';
import { ifPresent, removeFile, writeAtomically } from '../machine/files';

const OPENING = '<!-- casebook: lessons from past sessions -->';
const CLOSING = '<!-- /casebook -->';
// A carriage return before the block is ours only if an editor has given the block's own lines one too.
const BLOCK = new RegExp(`(\\r\\n(?=${OPENING}\\r)|\\n)?${OPENING}([^]*?)${CLOSING}(?:\\r?\\n)?`);
const DIGEST_IMPORT = /^@(.*)\/(?:knowledge|gotchas)\.md$/;

/** Whether an imported folder, as it is written, is this machine's. A shared file also lists other machines' folders. */
export type IsOwn = (folder: string) => boolean;

const toBytes = (text: string): string => Buffer.from(text).toString('latin1');
const fromBytes = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();
const blockOf = (lines: string[]): string => `${[OPENING, ...lines, CLOSING].join('\n')}\n`;

/** Latin-1 maps bytes to characters one to one, so the user's own text survives whatever its encoding. */
function editBytes(file: string, change: (bytes: string | undefined) => string | undefined): void {
  const before = ifPresent(() => fs.readFileSync(file, 'latin1'));
  const after = change(before);
  if (after === before) return;
  if (after === undefined) return removeFile(file);
  const mode = ifPresent(() => fs.statSync(file).mode);
  writeAtomically(file, Buffer.from(after, 'latin1'), mode);
}

/** What is in a block besides this machine's imports. */
function otherLines(inner: string, isOwn: IsOwn): { imports: string[]; typed: string[] } {
  const lines = inner.split(/\r?\n/).filter(Boolean);
  const folderOf = (line: string): string | undefined => DIGEST_IMPORT.exec(fromBytes(line))?.[1];
  return {
    imports: lines.filter((line) => folderOf(line) && !isOwn(folderOf(line)?.replaceAll('\\ ', ' ') ?? '')),
    typed: lines.filter((line) => !folderOf(line)),
  };
}

export function writeImportBlock(file: string, imports: string[], isOwn: IsOwn): void {
  const block = (inner = ''): string => {
    const others = otherLines(inner, isOwn);
    // Sorted, so that every machine which shares the file writes the same bytes.
    return blockOf([...[...imports.map(toBytes), ...others.imports].sort().reverse(), ...others.typed]);
  };
  // The line break before the block marks a file that was there before, which `removeImportBlock` must keep.
  editBytes(file, (bytes) => {
    if (bytes === undefined) return block();
    if (!BLOCK.test(bytes)) return `${bytes}\n${block()}`;
    return bytes.replace(BLOCK, (_, lineBreak: string | undefined, inner: string) => (lineBreak ?? '') + block(inner));
  });
}

/** The block itself stays for as long as another machine has imports in it. */
export function removeImportBlock(file: string, isOwn: IsOwn): void {
  editBytes(file, (bytes) => {
    const block = BLOCK.exec(bytes ?? '');
    if (!bytes || !block) return bytes;
    const [whole, lineBreak = '', inner = ''] = block;
    const { imports, typed } = otherLines(inner, isOwn);
    const [before, rest] = [bytes.slice(0, block.index), bytes.slice(block.index + whole.length)];
    if (imports.length > 0) return before + lineBreak + blockOf([...imports, ...typed]) + rest;
    const after = [...typed, rest].join('\n');
    if (!before && !after && !lineBreak) return undefined;
    return before + (before && after && !before.endsWith('\n') ? '\n' : '') + after;
  });
}
