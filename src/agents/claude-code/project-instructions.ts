// Which of a repository's files Claude Code loads as instructions.
import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, readText } from '../../machine/files';
import { AGENTS_FILE, AGENTS_IMPORT, RULES_FILE } from '../../share/locations';

const INSTRUCTIONS = ['CLAUDE.md', '.claude/CLAUDE.md'];
const IMPORTS_AGENTS = /(?:^|\s)@(?:\.\.?\/)?AGENTS\.md(?!\S)/;

/** It does when the repository has no CLAUDE.md, or has one that imports AGENTS.md or is the same file. */
export function loadsAgentsFile(root: string): boolean {
  const real = (name: string): string | undefined => ifPresent(() => fs.realpathSync(path.join(root, name)));
  const own = INSTRUCTIONS.flatMap((name) => real(name) ?? []);
  return (
    own.length === 0 || own.some((file) => file === real(AGENTS_FILE) || IMPORTS_AGENTS.test(readText(file) ?? ''))
  );
}

/** The shared lessons that a session in this repository starts with. */
export function sharedText(root: string): string[] {
  const rules = readText(path.join(root, RULES_FILE));
  if (rules === undefined) return [];
  return [rules.includes(AGENTS_IMPORT) ? (readText(path.join(root, AGENTS_FILE)) ?? '') : rules];
}
