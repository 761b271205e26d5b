// What the user already has: skills, commands, agents and hooks of their own, of a project or of a plugin.
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { namesIn, readText } from '../machine/files';
import type { Machine } from '../machine/machine';
import { fieldsOf, stringOf, type Fields } from '../text/fields';
import { baseName } from '../vault/links';
import { isMarkdown } from '../vault/listing';
import { jobOf } from './command-kinds';
import { isSameRequest, intentTerms } from './requests/intent';
import type { Suggestion } from './suggestion';

/** Read leniently: a damaged file is reported when something is to be written to it. */
const fieldsIn = (...parts: string[]): Fields => fieldsOf(parse(readText(path.join(...parts)) ?? ''));

const hooksIn = (folder: string): unknown[] =>
  ['settings.json', 'settings.local.json'].map((name) => fieldsIn(folder, name).hooks);

const pluginFolders = ({ claudeDir }: Machine): string[] =>
  Object.values(fieldsOf(fieldsIn(claudeDir, 'plugins', 'installed_plugins.json').plugins))
    .flat()
    .flatMap((plugin) => stringOf(fieldsOf(plugin).installPath) || []);

/** Commands and agents may be sorted into folders, as in `commands/git/commit.md`. */
function namesOfferedBy(folder: string): string[] {
  const nested = (kind: string): string[] =>
    namesIn(path.join(folder, kind)).flatMap((name) => [name, ...namesIn(path.join(folder, kind, name))]);
  const files = ['commands', 'agents'].flatMap(nested).filter(isMarkdown);
  return [...namesIn(path.join(folder, 'skills')), ...files.map(baseName)];
}

/** `code-reviewer` and `git-commit` answer "review the code" and "commit". */
const answers = (name: string, terms: string[]): boolean =>
  isSameRequest(intentTerms(name.replace(/-agent$/, '')), terms);

/** Tells whether the user has something for a suggestion's job already. An existing guard is a note, and is found there. */
export function ownership(machine: Machine): (suggestion: Suggestion) => boolean {
  const everywhere = [machine.claudeDir, ...pluginFolders(machine)].flatMap(namesOfferedBy);
  return ({ name, recipe, project }) => {
    const local = project ? [path.join(project.root, '.claude')] : [];
    if (recipe.kind === 'request') {
      return [...everywhere, ...local.flatMap(namesOfferedBy)].some(
        (own) => own === name || answers(own, recipe.terms),
      );
    }
    if (recipe.kind !== 'checks') return false;
    const hooks = JSON.stringify([machine.claudeDir, ...local].flatMap(hooksIn));
    return recipe.commands.some((command) => hooks.includes(jobOf(command)));
  };
}
