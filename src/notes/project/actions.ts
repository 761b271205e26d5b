import fs from 'node:fs';
import { scanRaw, type SourceEntry } from '../../ingest/scan';
import { locateProject } from '../../machine/project-key';
import { CasebookError } from '../../text/errors';
import { trashFiles } from '../edit';
import { recordForgetting } from '../forgetting';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import { sourceKey, sourceLinks, trashSources } from '../links/sources';
import { giveLessonsBack } from './confidential';
import { addKey, setHubProperties } from './hub';
import { isKey, normalKey, sameProject, type Project } from '../projects';
import { releaseReplaced } from '../supersession';
import { projectFor } from './scope';

export function requireProject({ projects }: NoteStore, nameOrKey: string): Project {
  const project = projects.find(nameOrKey);
  if (project) return project;
  throw new CasebookError('no-project', `No single project is called "${nameOrKey}". \`casebook project\` lists them.`);
}

/** Each action returns the project as it is afterwards. Call `refresh` then, for the links and digests. */
function changeProject(noteStore: NoteStore, change: () => Promise<Project>): Promise<Project> {
  return noteStore.exclusively(async () => {
    const { name } = await change();
    noteStore.reloadProjects();
    return requireProject(noteStore, name);
  });
}

/** The top of the repository, if `folder` is only a part of one. A project is never less than a whole repository. */
export function repositoryAround({ vaultFolder }: NoteStore, folder: string): string | undefined {
  if (!fs.existsSync(folder)) return undefined;
  const { root } = locateProject(folder, vaultFolder.machine.userHome);
  return root === fs.realpathSync.native(folder) ? undefined : root;
}

/** Makes a folder part of a project, which is created if no project has that name. */
export async function linkFolder(noteStore: NoteStore, folder: string, nameOrKey: string): Promise<Project> {
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CasebookError('no-folder', `${folder} is not a folder. Give the folder in which you run Claude Code.`);
  }
  const { key } = locateProject(folder, noteStore.vaultFolder.machine.userHome);
  return changeProject(noteStore, async () => {
    const owner = noteStore.projects.find(key);
    if (owner && owner !== noteStore.projects.find(nameOrKey)) {
      throw new CasebookError(
        'folder-taken',
        `That folder belongs to "${owner.name}". Merge the two projects, or take its key out of ${owner.path}.`,
      );
    }
    const project = await projectFor(noteStore, nameOrKey);
    await addKey(noteStore.vaultFolder, project, key);
    return project;
  });
}

/** One write makes them one project; `refresh` then moves the links over and folds the other hub in. */
export const mergeProjects = (noteStore: NoteStore, from: string, into: string): Promise<Project> =>
  changeProject(noteStore, async () => {
    const [source, target] = [requireProject(noteStore, from), requireProject(noteStore, into)];
    if (source === target) throw new CasebookError('same-project', `Both name "${target.name}". Give two projects.`);
    await setHubProperties(noteStore.vaultFolder, target, { aliases: [...target.aliases, source.name] });
    return target;
  });

/** A key needs no hub yet, so that a project can be protected before its first lesson. */
export const setConfidential = (noteStore: NoteStore, nameOrKey: string, confidential: boolean): Promise<Project> =>
  changeProject(noteStore, async () => {
    const project = isKey(nameOrKey) ? await projectFor(noteStore, nameOrKey) : requireProject(noteStore, nameOrKey);
    for (const path of [project.path, ...project.copies])
      await setHubProperties(noteStore.vaultFolder, { ...project, path }, { confidential });
    noteStore.reloadProjects();
    if (!confidential) await giveLessonsBack(noteStore, project);
    return project;
  });

export interface Forgetting {
  project: Pick<Project, 'name' | 'keys'>;
  /** None until it has a lesson of its own. */
  hubs: string[];
  /** Its own lessons with any copies, and the global ones that were learned in it and carry its quotes. */
  lessons: Lesson[];
  /** The paths of its slices and dropped files, and of any source without a project that taught one of its lessons. */
  sources: string[];
}

const isFrom = (
  { projects }: NoteStore,
  { name }: Forgetting['project'],
  { project, learnedIn }: Pick<Lesson, 'project' | 'learnedIn'>,
): boolean => sameProject(projects, project ?? learnedIn, name);

export async function previewForget(noteStore: NoteStore, nameOrKey: string): Promise<Forgetting> {
  const hub = isKey(nameOrKey) ? noteStore.projects.find(nameOrKey) : requireProject(noteStore, nameOrKey);
  const project = hub ?? { name: nameOrKey, keys: [normalKey(nameOrKey)] };
  const { sources } = await scanRaw(noteStore.vaultFolder);
  const copies = noteStore.withheld.flatMap(({ path }) => noteStore.at(path) ?? []);
  const lessons = [...new Set([...noteStore.lessons, ...copies])].filter((lesson) =>
    isFrom(noteStore, project, lesson),
  );
  const cited = new Set(lessons.flatMap(sourceLinks).map(sourceKey));
  // The copy of a note that was distilled by hand names no project: its lessons were given one in review.
  const isOwn = (source: SourceEntry): boolean =>
    source.project === undefined
      ? source.device !== undefined && cited.has(sourceKey(source.path))
      : sameProject(noteStore.projects, source.project, project.name);
  const hubs = hub ? [...hub.copies, hub.path] : [];
  return { project, hubs, lessons, sources: sources.filter(isOwn).map(({ path }) => path) };
}

/** Moves what `previewForget` lists, and the hub, to the trash. The hub goes last, so that a rerun can finish the job. */
export function forgetProject(noteStore: NoteStore, nameOrKey: string): Promise<Forgetting> {
  const { vaultFolder } = noteStore;
  return noteStore.exclusively(async () => {
    const forgetting = await previewForget(noteStore, nameOrKey);
    const { project, hubs, lessons, sources } = forgetting;
    for (const lesson of lessons) await releaseReplaced(noteStore, lesson, project.name);
    await recordForgetting(vaultFolder, lessons, (deleted) => isFrom(noteStore, project, deleted));
    await trashFiles(
      vaultFolder,
      lessons.map(({ path }) => path),
    );
    await noteStore.reload();
    await trashSources(noteStore, sources);
    await trashFiles(vaultFolder, hubs);
    noteStore.reloadProjects();
    return forgetting;
  });
}
