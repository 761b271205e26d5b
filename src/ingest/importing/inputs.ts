import fs from 'node:fs';
import path from 'node:path';
import { expandHome, type Machine } from '../../machine/machine';
import { isWithin } from '../../machine/project-key';
import { pacer } from '../../machine/pace';
import { codeOf, messageOf } from '../../text/errors';
import type { VaultFolder } from '../../vault/folder';
import { isTranscriptPart } from '../read-file';

export interface FileRemark {
  path: string;
  reason: string;
}

export interface Inputs {
  files: Set<string>;
  /** The paths that the user gave, expanded and made absolute. */
  named: Set<string>;
  skipped: FileRemark[];
  unreadable: FileRemark[];
}

const isPassedOver = (file: string, name: string): boolean =>
  name === 'node_modules' || (name.startsWith('.') && name !== '.specstory') || isTranscriptPart(file);

/** Windows shells leave `~`, `*` and `?` to the program. A pattern that matches nothing stays, to be reported. */
async function expand(machine: Machine, given: string): Promise<string[]> {
  const full = path.resolve(expandHome(machine, given));
  const parts = full.split(path.sep);
  const first = parts.findIndex((part) => /[*?]/.test(part));
  if (first < 0 || fs.existsSync(full)) return [full];
  const { escapePath, glob } = await import('tinyglobby');
  const cwd = parts.slice(0, first).join(path.sep) + path.sep;
  // Brackets and braces are common in file names, and mean nothing to those shells.
  const pattern = parts.slice(first).map((part) => part.replace(/[^*?]+/g, (literal) => escapePath(literal)));
  const matches = await glob(pattern.join('/'), {
    cwd,
    onlyFiles: false,
    expandDirectories: false,
    caseSensitiveMatch: process.platform !== 'win32',
  });
  return matches.length > 0 ? matches.map((match) => path.resolve(cwd, match)).sort() : [full];
}

/** The files at and below some paths. Below them, links to folders are not followed, because they can form a loop. */
export async function listInputs(vaultFolder: VaultFolder, paths: string[]): Promise<Inputs> {
  const named = new Set((await Promise.all(paths.map((given) => expand(vaultFolder.machine, given)))).flat());
  const inputs: Inputs = { files: new Set(), named, skipped: [], unreadable: [] };
  const queue = [...named];

  function visit(at: string): void {
    if (isWithin(at, vaultFolder.root))
      return void inputs.skipped.push({ path: at, reason: "It is in Casebook's own folder." });
    const stats = fs.statSync(at);
    if (stats.isFile()) inputs.files.add(at);
    else if (!stats.isDirectory())
      inputs.unreadable.push({ path: at, reason: 'It is not a file. Save it as one first.' });
    else if (named.has(at) || !fs.lstatSync(at).isSymbolicLink()) {
      for (const name of fs.readdirSync(at).sort()) {
        if (!isPassedOver(path.join(at, name), name)) queue.push(path.join(at, name));
      }
    }
  }

  const pace = pacer();
  for (const at of queue) {
    try {
      visit(at);
    } catch (error) {
      const reason = codeOf(error) === 'ENOENT' ? 'There is no such file or folder.' : messageOf(error);
      inputs.unreadable.push({ path: at, reason });
    }
    await pace();
  }
  return inputs;
}
