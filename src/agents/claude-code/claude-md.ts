// Makes Claude Code load the digests in every session.
import fs from 'node:fs';
import path from 'node:path';
import { isNetworkPath } from '../../machine/agents';
import { ifPresent, namesIn } from '../../machine/files';
import { expandHome, type Machine } from '../../machine/machine';
import { CasebookError } from '../../text/errors';
import { FOLDER } from '../../vault/folder';
import { removeImportBlock, writeImportBlock, type IsOwn } from '../../setup/import-block';

export const DIGESTS = ['knowledge.md', 'gotchas.md'];

/** Claude Code reads an import as Markdown first, and silently drops one with `#`, `_x_` or other markup in it. */
const isImportable = (folder: string): boolean =>
  /^(?:[\p{L}\p{M}\p{N} /.:-]|(?<=[a-z\d])[_~](?=[a-z\d]))+$/iu.test(folder);

const slashed = (folder: string): string => folder.split(path.sep).join('/');
const realPath = (file: string): string => ifPresent(() => fs.realpathSync(file)) ?? file;
const claudeMdOf = ({ claudeDir }: Machine): string => path.join(claudeDir, 'CLAUDE.md');
const ruleFileOf = ({ claudeDir }: Machine): string => path.join(claudeDir, 'rules', 'casebook.md');

/** Whether a file can be replaced or created. The mode counts too, because the system lets root write anything. */
function isWritable(file: string): boolean {
  const found = ifPresent(() => fs.statSync(file));
  if (!found) return isWritable(path.dirname(file));
  try {
    fs.accessSync(file, fs.constants.W_OK);
  } catch {
    return false;
  }
  if (found.isDirectory()) return process.platform === 'win32' || (found.mode & 0o200) !== 0;
  return (found.mode & 0o200) !== 0 && isWritable(path.dirname(realPath(file)));
}

/**
 * The file that holds the imports. A CLAUDE.md that is a link or read-only belongs to the user's dotfiles, and may
 * serve other homes too. It is left alone, and a rule file, which Claude Code loads in the same way, is used.
 */
export function importsFileOf(machine: Machine): string {
  const found = ifPresent(() => fs.lstatSync(claudeMdOf(machine)));
  const isShared = found && (found.isSymbolicLink() || found.nlink > 1);
  return !isShared && isWritable(claudeMdOf(machine)) ? claudeMdOf(machine) : ruleFileOf(machine);
}

/** The link that stands in for a folder whose own path cannot be imported. */
const aliasOf = ({ claudeDir }: Machine): string => path.join(claudeDir, 'casebook');

const needsAlias = (root: string): boolean => !isImportable(slashed(root));

/** What `addImports` writes. */
export const importFiles = (machine: Machine, root: string): string[] =>
  isNetworkPath(root) ? [] : [importsFileOf(machine), ...(needsAlias(root) ? [aliasOf(machine)] : [])];

function removeAlias(machine: Machine): void {
  if (ifPresent(() => fs.lstatSync(aliasOf(machine)).isSymbolicLink())) fs.unlinkSync(aliasOf(machine));
}

function makeAlias(machine: Machine, root: string): void {
  if (fs.existsSync(aliasOf(machine))) {
    throw new CasebookError('in-the-way', `${aliasOf(machine)} is not Casebook's. Move it away and connect again.`, {
      path: aliasOf(machine),
    });
  }
  fs.symlinkSync(root, aliasOf(machine), 'junction');
}

/** A folder under the home is named from `~`, so that a copy of the file in another home never loads this one's. */
function importLines(machine: Machine, root: string, file: string): string[] {
  const inHome = path.relative(machine.userHome, root);
  const alias = path.join(realPath(machine.claudeDir), path.basename(aliasOf(machine)));
  let folder = inHome.startsWith('..') || path.isAbsolute(inHome) ? root : `~/${inHome}`;
  if (needsAlias(root)) folder = `./${path.relative(realPath(path.dirname(file)), alias)}`;
  return DIGESTS.map((digest) => `@${slashed(folder).replaceAll(' ', '\\ ')}/${digest}`);
}

/** An import of a folder that is neither on this machine nor in `vault` was written by another machine. */
const ownFolders =
  (machine: Machine, file: string, vault: string): IsOwn =>
  (written) => {
    const folder = path.resolve(path.dirname(file), expandHome(machine, written));
    return written.startsWith('./') || fs.existsSync(folder) || folder === path.join(vault, FOLDER);
  };

function removeBlockFrom(machine: Machine, file: string, vault: string): void {
  const target = realPath(file);
  if (isWritable(target)) removeImportBlock(target, ownFolders(machine, target, vault));
}

/** Returns the lines that the user must add by hand, if no instruction file can be written. */
export function addImports(machine: Machine, root: string, earlierVault: string): string[] {
  if (isNetworkPath(root)) {
    removeImports(machine, earlierVault);
    return [];
  }
  fs.mkdirSync(machine.claudeDir, { recursive: true });
  removeAlias(machine);
  if (needsAlias(root)) makeAlias(machine, root);
  const file = importsFileOf(machine);
  if (!isWritable(file)) return importLines(machine, root, realPath(claudeMdOf(machine)));

  // Release 0.1 wrote through a link, and the user may since have made one or replaced one with a file.
  removeBlockFrom(machine, file === claudeMdOf(machine) ? ruleFileOf(machine) : claudeMdOf(machine), earlierVault);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const target = realPath(file);
  writeImportBlock(target, importLines(machine, root, target), ownFolders(machine, target, earlierVault));
  return [];
}

export function removeImports(machine: Machine, vault = machine.config.vault): void {
  const rules = path.dirname(ruleFileOf(machine));
  const hadRuleFile = fs.existsSync(ruleFileOf(machine));
  removeAlias(machine);
  for (const file of [claudeMdOf(machine), ruleFileOf(machine)]) removeBlockFrom(machine, file, vault);
  if (hadRuleFile && !fs.lstatSync(rules).isSymbolicLink() && namesIn(rules).length === 0) fs.rmdirSync(rules);
}
