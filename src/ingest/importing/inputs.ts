import fs from 'node:fs';
import path from 'node:path';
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
  /** The paths as the user gave them, made absolute. */
  named: Set<string>;
  skipped: FileRemark[];
  unreadable: FileRemark[];
}

const isPassedOver = (file: string, name: string): boolean =>
  name === 'node_modules' || (name.startsWith('.') && name !== '.specstory') || isTranscriptPart(file);

/** The files at and below some paths. Below them, links to folders are not followed, because they can form a loop. */
export async function listInputs(vaultFolder: VaultFolder, paths: string[]): Promise<Inputs> {
  const named = new Set(paths.map((given) => path.resolve(given)));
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
