import path from 'node:path';
import { pacer } from '../../machine/pace';
import { locateProject } from '../../machine/project-key';
import { inert } from '../../text/inert';
import type { Properties } from '../../vault/frontmatter';
import { linkTo } from '../../vault/links';
import { setProperties } from '../edit';
import type { Lesson } from '../lesson';
import type { Library } from '../library';
import { isLinkable, leadsInto } from '../links/link';
import { releaseReplaced } from '../supersession';
import { knowFolderOf } from './folders';
import { addKey, ensureHub } from './hub';
import { isKey, sameProject, type Project } from '../projects';

/** The project of that name or key, with a new hub if it has none. */
export async function projectFor(library: Library, nameOrKey: string, name?: string): Promise<Project> {
  const known = library.projects.find(nameOrKey);
  if (known) return known;
  knowFolderOf(library.book.machine, nameOrKey);
  const project = await ensureHub(library.book, library.projects, nameOrKey, { name });
  library.reloadProjects();
  return project;
}

/** The properties that put a lesson in a project, or in every project. */
export function scopeProperties(
  library: Library,
  project: Project | undefined,
  learnedIn: string | undefined,
): Properties {
  if (!project) return { project: undefined, project_key: undefined };
  const isHome = sameProject(library.projects, learnedIn, project.name);
  return {
    project: isLinkable(project.path) ? linkTo(project.path) : inert(project.name),
    project_key: isHome ? undefined : inert(project.keys[0] ?? project.name),
  };
}

/** The confidential project that a lesson was learned in, if there is one. */
export function confidentialHome({ projects }: Library, learnedIn: string | undefined): Project | undefined {
  const home = learnedIn === undefined ? undefined : projects.find(learnedIn);
  return home?.confidential ? home : undefined;
}

/** People give a project's folder where its key is its remote, so a folder on this machine stands for its project. */
async function adoptKey(library: Library, key: string): Promise<void> {
  const { book } = library;
  const project = await projectFor(library, path.isAbsolute(key) ? locateProject(key, book.machine.userHome).key : key);
  if (library.projects.find(key) ?? project.problem) return;
  await addKey(book, project, key);
  library.reloadProjects();
}

async function confine(library: Library, lesson: Lesson): Promise<void> {
  const home = confidentialHome(library, lesson.learnedIn);
  // A hub that is only being edited must not cost its project's global lessons their scope for good.
  if (!home || home.problem) return;
  await releaseReplaced(library, lesson, home.name);
  const cause = { action: 'kept in its confidential project', automatic: true };
  await setProperties(library, lesson, scopeProperties(library, home, lesson.learnedIn), cause);
}

async function mendProjectLink(library: Library, lesson: Lesson, name: string): Promise<void> {
  const { managed, project: written = '', projectKey } = lesson.filing;
  const named = library.projects.find(name);
  const isLinked = leadsInto('projects', written);
  if (!isLinked && !named && isKey(name)) return adoptKey(library, name);
  if (!isLinked && !(named && managed)) return;

  // Under a dead link, the key tells a hub that was renamed from one that was deleted and must be made again.
  const project = named ?? (await projectFor(library, projectKey ?? name, name));
  const isMoved = managed && projectKey !== undefined && !sameProject(library.projects, projectKey, project.name);
  if (project.name !== name || isMoved || (!isLinked && isLinkable(project.path))) {
    await setProperties(library, lesson, scopeProperties(library, project, lesson.learnedIn));
  }
}

/** Keeps each lesson's project link alive, and the lessons of a confidential project inside it. */
export async function mendScopes(library: Library): Promise<void> {
  const pace = pacer();
  for (const lesson of library.lessons.filter(({ project, learnedIn }) => project ?? learnedIn)) {
    await (lesson.project ? mendProjectLink(library, lesson, lesson.project) : confine(library, lesson));
    await pace();
  }
}
