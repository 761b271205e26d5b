import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../../machine/files';
import { languageFor } from '../../machine/machine';
import type { Draft } from '../../notes/change';
import { formatBody } from '../../notes/format/note-body';
import { readProjects } from '../../notes/projects';
import { placeOf } from '../../recall/place';
import { CasebookError } from '../../text/errors';
import { absolute, type Book } from '../../vault/book';
import { safeName } from '../../vault/file-name';
import { formatMarkdown } from '../../vault/frontmatter';
import { guardDraft } from '../drafts/guard-note';
import { checksScript, reminderScript, type HookScript } from '../drafts/hook-scripts';
import { agentFile, draftInstructions, skillFile } from '../drafts/request-files';
import type { Level, Recipe, Suggestion } from '../suggestion';
import { EMPTY_SETTINGS, withHook, type HookEntry } from './settings-file';

export interface PlannedFile {
  /** Absolute. */
  path: string;
  /** `create`: the whole file. `edit`: only what is added, since the rest of a settings file may hold a key. */
  content: string;
  action: 'create' | 'edit';
}

/** What installing one suggestion will write. */
export interface Plan {
  suggestion: Suggestion;
  files: PlannedFile[];
  settings?: { path: string; entries: HookEntry[] };
  guard?: Draft;
}

export interface PlanOptions {
  /** The suggestion's own, unless given. */
  level?: Level;
  /** The project to install in, where that is not the one that the suggestion comes from. */
  project?: Suggestion['project'];
}

type Target = Suggestion['project'];

function targetOf(book: Book, { name, project, level: usual }: Suggestion, options: PlanOptions): Target {
  const isConfidential = project && readProjects(book).find(project.key)?.confidential;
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

function claudeFolder({ machine }: Book, name: string, target: Target): string {
  if (!target) return machine.claudeDir;
  if (path.isAbsolute(target.root) && fs.existsSync(target.root)) return path.join(target.root, '.claude');
  throw new CasebookError(
    'no-folder',
    `${name} is for ${target.root}, which is not on this machine. Name its folder with --project, or use --level user.`,
  );
}

export function assertFree({ path: file, content }: PlannedFile): void {
  // The same text is what an installation that was broken off left behind.
  if (!fs.lstatSync(file, { throwIfNoEntry: false }) || readText(file) === content) return;
  throw new CasebookError('file-exists', `${file} exists, and is never overwritten. Move it away and try again.`);
}

function newFile(file: string, content: string): PlannedFile {
  const planned: PlannedFile = { path: file, content, action: 'create' };
  assertFree(planned);
  return planned;
}

function planHook(book: Book, suggestion: Suggestion, { source, events }: HookScript, target: Target): Plan {
  const folder = claudeFolder(book, suggestion.name, target);
  const script = newFile(path.join(folder, 'hooks', `${suggestion.name}.mjs`), source);
  // The entry names paths of this machine, so in a project it goes to the file that is not shared.
  const file = path.join(folder, target ? 'settings.local.json' : 'settings.json');
  const command = book.machine.config.nodePath || 'node';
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

function planGuard(
  book: Book,
  suggestion: Suggestion,
  recipe: Extract<Recipe, { kind: 'guard' }>,
  project?: string,
): Plan {
  const { machine } = book;
  const [system] = placeOf(machine, machine.userHome).platforms;
  const guard = guardDraft(recipe, { project, language: languageFor(machine, ''), system });
  const { kind, platform, avoid, error, title } = guard;
  const content = formatMarkdown({ properties: { kind, project, platform, avoid, error }, body: formatBody(guard) });
  return {
    suggestion,
    guard,
    files: [{ path: absolute(book, `notes/${safeName(title)}.md`), content, action: 'create' }],
  };
}

/** Writes nothing. Throws if a file is in the way or a settings file does not parse. */
function planFor(book: Book, suggestion: Suggestion, options: PlanOptions): Plan {
  const { name, type, recipe } = suggestion;
  const target = targetOf(book, suggestion, options);
  // Wherever its script is kept, a hook that comes from one project acts in that project alone.
  const root = (target ?? suggestion.project)?.root;
  switch (recipe.kind) {
    case 'guard':
      return planGuard(book, suggestion, recipe, target?.key);
    case 'checks':
      return planHook(book, suggestion, checksScript(recipe, root ?? ''), target);
    case 'reminder':
      return planHook(book, suggestion, reminderScript(recipe.text, absolute(book, recipe.note), root), target);
    case 'request': {
      const [file, format] =
        type === 'agent' ? [`agents/${name}.md`, agentFile] : [`skills/${name}/SKILL.md`, skillFile];
      const content = format(name, recipe, draftInstructions(recipe));
      return { suggestion, files: [newFile(path.join(claudeFolder(book, name, target), file), content)] };
    }
  }
}

export const planFiles = (book: Book, suggestions: Suggestion[], options: PlanOptions = {}): Plan[] =>
  suggestions.map((suggestion) => planFor(book, suggestion, options));
