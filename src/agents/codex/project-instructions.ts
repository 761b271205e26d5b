import fs from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../../machine/files';
import { AGENTS_FILE } from '../../share/locations';

/** Codex's default for `project_doc_max_bytes`. */
const LOADED_BYTES = 32 * 1024;

/** The instructions that Codex loads from a repository's root. */
export function projectInstructions(root: string): string[] {
  const read = (name: string): Buffer | undefined => ifPresent(() => fs.readFileSync(path.join(root, name)));
  const file = read('AGENTS.override.md') ?? read(AGENTS_FILE);
  return file ? [file.toString('utf8', 0, LOADED_BYTES)] : [];
}
