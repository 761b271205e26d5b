import path from 'node:path';
import { locateProject } from '../../machine/project-key';
import type { NoteStore } from '../../notes/note-store';
import {
  linkFolder,
  mergeProjects,
  previewForget,
  repositoryAround,
  setConfidential,
} from '../../notes/project/actions';
import { globalLessonsFrom, lessonsKeptIn } from '../../notes/project/confidential';
import { projectId } from '../../notes/projects';
import { eraseProject } from '../../setup/forget';
import { counted } from '../../text/shorten';
import { confirm } from '../ask';
import { print, printJson, type Define } from '../command';
import { share } from '../share';
import { noteStoreHere, refreshAfter } from '../with-note-store';

const PROJECT = 'its name, key or folder';

/** `.` and other folders stand for their project's key. */
function nameOrKey({ vaultFolder, projects }: NoteStore, typed: string): string {
  const isFolder = !projects.find(typed) && (path.isAbsolute(typed) || /^\.\.?([\\/]|$)/.test(typed));
  return isFolder ? locateProject(path.resolve(typed), vaultFolder.machine.userHome).key : typed;
}

/** With the projects that only a note names: a lesson for a misspelt one reaches nobody, and should be seen. */
async function list({ json }: { json?: boolean }): Promise<void> {
  const { projects, lessons } = await noteStoreHere();
  const rows = new Map(
    projects.all.map(({ name, path: hub, keys, confidential }) => [hub, { name, keys, confidential, lessons: 0 }]),
  );
  for (const { project, status } of lessons) {
    if (project === undefined || status !== 'active') continue;
    const id = projectId(projects, project);
    const row = rows.get(id) ?? { name: project, keys: [], confidential: false, lessons: 0 };
    rows.set(id, { ...row, lessons: row.lessons + 1 });
  }
  if (json) return printJson([...rows.values()]);
  if (rows.size === 0) print('There are no projects yet. One is made with its first lesson.');
  for (const { name, keys, confidential, lessons: count } of rows.values()) {
    print(`${name}: ${counted(count, 'lesson')}${confidential ? ', confidential' : ''}`);
    print(`    ${keys.join('\n    ') || 'No folder is linked. Run `casebook project link NAME` in one.'}`);
  }
}

async function forget(typed: string, { yes }: { yes?: boolean }): Promise<void> {
  const noteStore = await noteStoreHere();
  const { project, hubs, lessons, sources } = await previewForget(noteStore, nameOrKey(noteStore, typed));
  for (const file of [...lessons.map((lesson) => lesson.path), ...sources, ...hubs]) print(file);
  const what = `${counted(lessons.length, 'lesson')}, ${counted(sources.length, 'source')} and ${counted(hubs.length, 'hub')} of ${project.name}`;
  await confirm(`Move ${what} to the trash, and erase its logged prompts?`, yes);
  await eraseProject(noteStore, project);
  print(`Moved ${what} to the vault's trash. To stop capturing it too, add it to the \`exclude\` setting.`);
}

export const define: Define = (command) => {
  command
    .command('list', { isDefault: true })
    .description('show the projects and their keys')
    .option('--json', 'print JSON')
    .action(list);

  command
    .command('link')
    .description('make a folder part of a project')
    .argument('<project>', `${PROJECT}; a new name makes a new project`)
    .argument('[folder]', 'the folder to link', '.')
    .action(async (typed: string, folder: string) => {
      const noteStore = await noteStoreHere();
      const { name } = await refreshAfter(
        noteStore,
        linkFolder(noteStore, path.resolve(folder), nameOrKey(noteStore, typed)),
      );
      const repository = repositoryAround(noteStore, path.resolve(folder));
      if (repository) print(`${path.resolve(folder)} is part of a repository, and a repository is linked whole.`);
      print(`${repository ?? path.resolve(folder)} now belongs to ${name}.`);
    });

  command
    .command('merge')
    .description('make one project of two')
    .argument('<from>', PROJECT)
    .argument('<into>', 'the project whose name stays')
    .action(async (from: string, into: string) => {
      const noteStore = await noteStoreHere();
      const { name } = await refreshAfter(
        noteStore,
        mergeProjects(noteStore, nameOrKey(noteStore, from), nameOrKey(noteStore, into)),
      );
      print(`Merged into ${name}.`);
    });

  command
    .command('confidential')
    .description('keep all that is learned in a project inside it')
    .argument('[project]', PROJECT, '.')
    .option('--off', 'allow global lessons from it again')
    .action(async (typed: string, { off }: { off?: boolean }) => {
      const noteStore = await noteStoreHere();
      const project = nameOrKey(noteStore, typed);
      const moved = off ? await lessonsKeptIn(noteStore, project) : globalLessonsFrom(noteStore, project);
      const { name } = await refreshAfter(noteStore, setConfidential(noteStore, project, !off));
      print(`${name} is ${off ? 'no longer' : 'now'} confidential.`);
      for (const { title } of moved) print(`${off ? 'Global again' : 'No longer global'}: ${title}`);
    });

  command
    .command('share')
    .description("show a project's lessons, then write them in its repository for the team")
    .argument('[folder]', "the project's folder", '.')
    .option('--agents-md', 'write them in AGENTS.md too')
    .option('--with <lessons...>', 'titles of lessons to include, now and later')
    .option('--without <lessons...>', 'titles of lessons to leave out, now and later')
    .option('--dry-run', 'only show them')
    .option('--yes', 'do not ask')
    .action(share);

  command
    .command('forget')
    .description("list a project's lessons, sources and hub, then move them to the trash")
    .argument('<project>', PROJECT)
    .option('--yes', 'do not ask')
    .action(forget);
};
