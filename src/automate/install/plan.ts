import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../../machine/files';
import { readProjects } from '../../notes/projects';
import { CasebookError } from '../../text/errors';
import { absolute, type VaultFolder } from '../../vault/folder';
import { checksScript, reminderScript, type HookScript } from '../drafts/hook-scripts';
import { agentFile, draftInstructions, skillFile } from '../drafts/request-files';
import type { Level, Suggestion } from '../suggestion';
import { planGuard } from './guard';
import { assertFree, type Plan, type PlannedFile } from './planned';
import { EMPTY_SETTINGS, withHook, type HookEntry } from './settings-file';

export interface PlanOptions {
  /** The suggestion's own, unless given. */
  level?: Level;
  /** The project to install in, where that is not the one that the suggestion comes from. */
  project?: Suggestion['project'];
}

type Target = Suggestion['project'];

function targetOf(vaultFolder: VaultFolder, { name, project, level: usual }: Suggestion, options: PlanOptions): Target {
  const isConfidential = project && readProjects(vaultFolder).find(project.key)?.confidential;
  const level = options.level ?? (options.project ? 'project' : usual);
  const target = level === 'project' ? (options.project ?? project) : undefined;
  if (isConfidential && target?.key !== project.key) {
    throw new CasebookError(
      'confidential',
      `${name} comes from a confidential project, and can be installed only there.`,
    );
  }
  if (target || level === 'user') return target;
  throw new CasebookError(
    'no-project',
    `${name} comes from several projects. Name the one to install it in with --project.`,
  );
}

function claudeFolder({ machine }: VaultFolder, name: string, target: Target): string {
  if (!target) return machine.claudeDir;
  if (path.isAbsolute(target.root) && fs.existsSync(target.root)) return path.join(target.root, '.claude');
  throw new CasebookError(
    'no-folder',
    `${name} is for ${target.root}, which is not on this machine. Name its folder with --project, or use --level user.`,
  );
}

function newFile(file: string, content: string): PlannedFile {
  const planned: PlannedFile = { path: file, content, action: 'create' };
  assertFree(planned);
  return planned;
}

function planHook(
  vaultFolder: VaultFolder,
  suggestion: Suggestion,
  { source, events }: HookScript,
  target: Target,
): Plan {
  const folder = claudeFolder(vaultFolder, suggestion.name, target);
  const script = newFile(path.join(folder, 'hooks', `${suggestion.name}.mjs`), source);
  // The entry names paths of this machine, so in a project it goes to the file that is not shared.
  const file = path.join(folder, target ? 'settings.local.json' : 'settings.json');
  const command = vaultFolder.machine.config.nodePath || 'node';
  // With `args`, Claude Code starts the program directly and no shell sees the path.
  const entries = events.map(({ event, matcher, timeout }): HookEntry => ({
    event,
    value: { matcher, hooks: [{ type: 'command', command, args: [script.path], timeout }] },
  }));
  const withEntries = (text: string): string => entries.reduce((so, entry) => withHook(file, so, entry), text);
  // Tried now, so that a file that does not parse is reported before the user agrees to anything.
  withEntries(readText(file) ?? EMPTY_SETTINGS);
  const added: PlannedFile = { path: file, content: withEntries(EMPTY_SETTINGS), action: 'edit' };
  return { suggestion, files: [script, added], settings: { path: file, entries } };
}

/** Writes nothing. Throws if a file is in the way or a settings file does not parse. */
function planFor(vaultFolder: VaultFolder, suggestion: Suggestion, options: PlanOptions): Plan {
  const { name, type, recipe } = suggestion;
  const target = targetOf(vaultFolder, suggestion, options);
  // Wherever its script is kept, a hook that comes from one project acts in that project alone.
  const root = (target ?? suggestion.project)?.root;
  switch (recipe.kind) {
    case 'guard':
      return planGuard(vaultFolder, suggestion, recipe, target?.key);
    case 'checks':
      return planHook(vaultFolder, suggestion, checksScript(recipe, root ?? ''), target);
    case 'reminder':
      return planHook(
        vaultFolder,
        suggestion,
        reminderScript(recipe.text, absolute(vaultFolder, recipe.note), root),
        target,
      );
    case 'request': {
      const [file, format] =
        type === 'agent' ? [`agents/${name}.md`, agentFile] : [`skills/${name}/SKILL.md`, skillFile];
      const content = format(name, recipe, draftInstructions(recipe));
      return { suggestion, files: [newFile(path.join(claudeFolder(vaultFolder, name, target), file), content)] };
    }
  }
}

export const planFiles = (vaultFolder: VaultFolder, suggestions: Suggestion[], options: PlanOptions = {}): Plan[] =>
  suggestions.map((suggestion) => planFor(vaultFolder, suggestion, options));
