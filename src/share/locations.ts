// Where shared lessons are in a repository, relative to its root. Hooks load this, so it imports nothing.

/** Claude Code loads every file of this folder by itself. */
export const RULES_FILE = '.claude/rules/casebook.md';
export const AGENTS_FILE = 'AGENTS.md';
/** Stands in the rules file in place of the lessons when AGENTS.md has them. Claude Code loads a file only once. */
export const AGENTS_IMPORT = `@../../${AGENTS_FILE}`;
