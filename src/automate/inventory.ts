// What the user already has: skills, commands, agents and hooks of their own, of a project or of a plugin.
import path from 'node:path';
import { namesIn, readJson, readText } from '../machine/files';
import type { Machine } from '../machine/machine';
import { parse } from 'jsonc-parser';
import { jobOf } from './history/command-kinds';
import { isSameRequest, termsOf } from './requests/intent';
import type { Suggestion } from './suggestion';

interface InstalledPlugins {
  plugins?: Record<string, { installPath?: string } | { installPath?: string }[]>;
}

const settingsIn = (folder: string): Record<string, unknown>[] =>
  ['settings.json', 'settings.local.json'].map(
    (name) => (parse(readText(path.join(folder, name)) ?? '') ?? {}) as Record<string, unknown>,
  );

function pluginFolders({ claudeDir }: Machine): string[] {
  const { plugins = {} } = readJson<InstalledPlugins>(path.join(claudeDir, 'plugins', 'installed_plugins.json')) ?? {};
  return Object.values(plugins)
    .flat()
    .flatMap(({ installPath }) => installPath ?? []);
}

const namesOfferedBy = (folder: string): string[] =>
  ['skills', 'commands', 'agents']
    .flatMap((kind) => namesIn(path.join(folder, kind)))
    .map((name) => name.replace(/\.md$/, ''));

/** `code-reviewer` and `git-commit` answer "review the code" and "commit". */
const answers = (name: string, terms: string[]): boolean => isSameRequest(termsOf(name.replace(/-agent$/, '')), terms);

/** Tells whether the user has something for a suggestion's job already. A guard's twin is a note, and is found there. */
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
    const hooks = JSON.stringify([machine.claudeDir, ...local].flatMap(settingsIn).map((settings) => settings.hooks));
    return recipe.commands.some((command) => hooks.includes(jobOf(command)));
  };
}
