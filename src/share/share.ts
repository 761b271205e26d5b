// Plans what `casebook project share` would write in a repository, and writes it once the user has seen that.
import fs from 'node:fs';
import path from 'node:path';
import { loadsAgentsFile } from '../agents/claude-code/project-instructions';
import { markOf, OPENING, type SharedItem } from '../ingest/memories/shared-lessons';
import { readJson, readText, writeJson } from '../machine/files';
import { locateProject } from '../machine/project-key';
import { setProperties } from '../notes/edit';
import { eventsOf, readLessonRecords } from '../notes/history';
import type { Lesson } from '../notes/lesson';
import { notesState } from '../notes/note-cache';
import type { NoteStore } from '../notes/note-store';
import { sameProject } from '../notes/projects';
import { CasebookError } from '../text/errors';
import { entryFor, type Omission } from './entry';
import { AGENTS_FILE, AGENTS_IMPORT, RULES_FILE } from './locations';
import { mergeEntries, unionOf } from './merge';
import { readRepositoryFile, withBlock, writeRepositoryFile, type RepositoryFile } from './repository-file';

export interface ShareRequest {
  /** Anywhere in the repository. Its project's lessons are the ones that are shared. */
  folder: string;
  /** Once AGENTS.md has the lessons, it is kept up to date without this. */
  agentsFile?: boolean;
  /** By note id. They override the notes' `share` property, and are stored in it when the plan is written. */
  choices?: ReadonlyMap<string, boolean>;
}

export interface SharePlan {
  root: string;
  /** The project's active lessons, by title. */
  lessons: { lesson: Lesson; omission?: Omission }[];
  /** All that the shared block will hold, with other people's entries. */
  items: SharedItem[];
  removed: SharedItem[];
  /** Only the files that would change. */
  changes: { file: RepositoryFile; text: string }[];
  choices: ReadonlyMap<string, boolean>;
}

/** The vault's records do not know a note that was written by hand, so this machine remembers what it has shared. */
const marksFile = ({ vaultFolder }: NoteStore): string => notesState(vaultFolder, 'shared.json');

const sharedMarks = (noteStore: NoteStore): string[] => readJson<string[]>(marksFile(noteStore)) ?? [];

/** With the notes that were deleted or renamed, whose entries must go too. */
async function ownMarks(noteStore: NoteStore): Promise<Set<string>> {
  const { vaultFolder, lessons } = noteStore;
  const cited = eventsOf(await readLessonRecords(vaultFolder), 'cited');
  return new Set([...[...lessons, ...cited].map(({ id }) => markOf(id)), ...sharedMarks(noteStore)]);
}

export async function planShare(noteStore: NoteStore, request: ShareRequest): Promise<SharePlan> {
  const { folder, choices = new Map<string, boolean>() } = request;
  const { machine } = noteStore.vaultFolder;
  if (!path.isAbsolute(folder) || !fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CasebookError('no-folder', `${folder} is not a folder. Give the folder in which you run Claude Code.`);
  }
  const { key, root } = locateProject(folder, machine.userHome);
  // Rules in the home folder would reach every project.
  if (path.relative(root, fs.realpathSync.native(machine.userHome)) === '') {
    throw new CasebookError('no-folder', "That is your home folder. Give a project's folder.");
  }
  const considered = noteStore.lessons
    .filter(({ status, project }) => status === 'active' && sameProject(noteStore.projects, project, key))
    .sort((a, b) => a.title.localeCompare(b.title))
    .map((lesson) => ({ lesson, entry: entryFor(machine, lesson, choices.get(lesson.id) ?? lesson.share) }));

  const rules = readRepositoryFile(root, RULES_FILE);
  const hasAgents = request.agentsFile || readText(path.join(root, AGENTS_FILE))?.includes(OPENING);
  const agents = hasAgents ? readRepositoryFile(root, AGENTS_FILE) : undefined;
  const present = unionOf([rules, agents].flatMap((file) => file?.block?.items ?? []));
  const chosen = considered.flatMap(({ entry }) => (typeof entry === 'string' ? [] : entry));
  const items = mergeEntries(present, chosen, await ownMarks(noteStore));
  const marks = new Set(items.map(({ marker }) => marker?.mark));

  const changes = [
    { file: rules, text: withBlock(rules, agents && loadsAgentsFile(root) ? AGENTS_IMPORT : items) },
    ...(agents ? [{ file: agents, text: withBlock(agents, items) }] : []),
  ];
  return {
    root,
    lessons: considered.map(({ lesson, entry }) => ({
      lesson,
      omission: typeof entry === 'string' ? entry : undefined,
    })),
    items,
    removed: present.filter(({ marker }) => marker && !marks.has(marker.mark)),
    changes: items.length + present.length === 0 ? [] : changes.filter(({ file, text }) => text !== file.text),
    choices,
  };
}

/** Call `refresh` afterwards, since a choice changes its note. */
export async function writeShare(noteStore: NoteStore, { lessons, changes, choices }: SharePlan): Promise<void> {
  const marks = lessons.flatMap(({ lesson, omission }) => (omission ? [] : markOf(lesson.id)));
  writeJson(marksFile(noteStore), [...new Set([...sharedMarks(noteStore), ...marks])]);
  // AGENTS.md first: the rules file may be about to hand its entries over.
  for (const { file, text } of changes.toReversed()) writeRepositoryFile(file, text);
  await noteStore.exclusively(async () => {
    for (const [id, share] of choices) {
      const lesson = noteStore.byId(id);
      if (lesson) await setProperties(noteStore, lesson, { share });
    }
  });
}
