import fs from 'node:fs';
import { scanRaw } from '../../ingest/scan';
import { locateProject } from '../../machine/project-key';
import { CasebookError } from '../../text/errors';
import { trashFiles } from '../edit';
import { recordForgetting, type Dismissed } from '../history';
import type { Lesson } from '../lesson';
import type { Library } from '../library';
import { trashSources } from '../links/sources';
import { addKey, setHubProperties } from './hub';
import { isKey, normalKey, sameProject, type Project } from '../projects';
import { releaseReplaced } from '../supersession';
import { projectFor } from './scope';

export function requireProject({ projects }: Library, nameOrKey: string): Project {
  const project = projects.find(nameOrKey);
  if (project) return project;
  throw new CasebookError('no-project', `No single project is called "${nameOrKey}". \`casebook project\` lists them.`);
}

/** Each action returns the project as it is afterwards. Call `tend` then, for the links and digests. */
function changeProject(library: Library, change: () => Promise<Project>): Promise<Project> {
  return library.exclusively([], async () => {
    const { name } = await change();
    library.reloadProjects();
    return requireProject(library, name);
  });
}

/** Makes a folder part of a project, which is created if no project has that name. */
export async function linkFolder(library: Library, folder: string, nameOrKey: string): Promise<Project> {
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CasebookError('no-folder', `${folder} is not a folder. Give the folder in which you run Claude Code.`);
  }
  const { key } = locateProject(folder, library.book.machine.userHome);
  return changeProject(library, async () => {
    const owner = library.projects.find(key);
    if (owner && owner !== library.projects.find(nameOrKey)) {
      throw new CasebookError(
        'folder-taken',
        `That folder belongs to "${owner.name}". Merge the two projects, or take its key out of ${owner.path}.`,
      );
    }
    const project = await projectFor(library, nameOrKey);
    await addKey(library.book, project, key);
    return project;
  });
}

/** One write makes them one project; `tend` then moves the links over and folds the other hub in. */
export const mergeProjects = (library: Library, from: string, into: string): Promise<Project> =>
  changeProject(library, async () => {
    const [source, target] = [requireProject(library, from), requireProject(library, into)];
    if (source === target) throw new CasebookError('same-project', `Both name "${target.name}". Give two projects.`);
    await setHubProperties(library.book, target, { aliases: [...target.aliases, source.name] });
    return target;
  });

/** A key needs no hub yet, so that a project can be protected before its first lesson. */
export const setConfidential = (library: Library, nameOrKey: string, confidential: boolean): Promise<Project> =>
  changeProject(library, async () => {
    const project = isKey(nameOrKey) ? await projectFor(library, nameOrKey) : requireProject(library, nameOrKey);
    for (const path of [project.path, ...project.copies])
      await setHubProperties(library.book, { ...project, path }, { confidential });
    return project;
  });

export interface Forgetting {
  project: Pick<Project, 'name' | 'keys'>;
  /** None until it has a lesson of its own. */
  hubs: string[];
  /** Its own lessons with any copies, and the global ones that were learned in it and carry its quotes. */
  lessons: Lesson[];
  /** The paths of its slices and dropped files. */
  sources: string[];
}

const isFrom = ({ projects }: Library, { name }: Forgetting['project'], { project, learnedIn }: Dismissed): boolean =>
  sameProject(projects, project ?? learnedIn, name);

export async function previewForget(library: Library, nameOrKey: string): Promise<Forgetting> {
  const hub = isKey(nameOrKey) ? library.projects.find(nameOrKey) : requireProject(library, nameOrKey);
  const project = hub ?? { name: nameOrKey, keys: [normalKey(nameOrKey)] };
  const { sources } = await scanRaw(library.book);
  const copies = library.withheld.flatMap(({ path }) => library.at(path) ?? []);
  return {
    project,
    hubs: hub ? [...hub.copies, hub.path] : [],
    lessons: [...library.lessons, ...copies].filter((lesson) => isFrom(library, project, lesson)),
    sources: sources
      .filter((source) => sameProject(library.projects, source.project, project.name))
      .map(({ path }) => path),
  };
}

/** Moves what `previewForget` lists, and the hub, to the trash. The hub goes last, so that a rerun can finish the job. */
export function forgetProject(library: Library, nameOrKey: string): Promise<Forgetting> {
  const { book } = library;
  return library.exclusively(undefined, async () => {
    const forgetting = await previewForget(library, nameOrKey);
    const { project, hubs, lessons, sources } = forgetting;
    for (const lesson of lessons) await releaseReplaced(library, lesson, project.name);
    await recordForgetting(book, lessons, (deleted) => isFrom(library, project, deleted));
    await trashFiles(
      book,
      lessons.map(({ path }) => path),
    );
    await library.refresh();
    await trashSources(library, sources);
    await trashFiles(book, hubs);
    library.reloadProjects();
    return forgetting;
  });
}
