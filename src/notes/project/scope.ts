import path from 'node:path';
import { pacer } from '../../machine/pace';
import { locateProject } from '../../machine/project-key';
import { inert } from '../../text/inert';
import type { Properties } from '../../vault/frontmatter';
import { nameKey } from '../../vault/file-name';
import { linkTarget, linkTo } from '../../vault/links';
import { setProperties } from '../edit';
import type { Lesson } from '../lesson';
import type { NoteStore } from '../note-store';
import { isLinkable, leadsInto } from '../links/link';
import { releaseReplaced } from '../supersession';
import { knowFolderOf } from './folders';
import { addKey, ensureHub } from './hub';
import { isKey, sameProject, type Project } from '../projects';

/** The project of that name or key, with a new hub if it has none. */
export async function projectFor(noteStore: NoteStore, nameOrKey: string, name?: string): Promise<Project> {
  const known = noteStore.projects.find(nameOrKey);
  if (known) return known;
  knowFolderOf(noteStore.vaultFolder.machine, nameOrKey);
  const project = await ensureHub(noteStore.vaultFolder, noteStore.projects, nameOrKey, { name });
  noteStore.reloadProjects();
  return project;
}

/** The properties that put a lesson in a project, or in every project. */
export function scopeProperties(
  noteStore: NoteStore,
  project: Project | undefined,
  learnedIn: string | undefined,
): Properties {
  if (!project) return { project: undefined, project_key: undefined };
  const isHome = sameProject(noteStore.projects, learnedIn, project.name);
  return {
    project: isLinkable(project.path) ? linkTo(project.path) : inert(project.name),
    project_key: isHome ? undefined : inert(project.keys[0] ?? project.name),
  };
}

/** The confidential project that a lesson was learned in, if there is one. */
export function confidentialHome({ projects }: NoteStore, learnedIn: string | undefined): Project | undefined {
  const home = learnedIn === undefined ? undefined : projects.find(learnedIn);
  return home?.confidential ? home : undefined;
}

/** People give a project's folder where its key is its remote, so a folder on this machine stands for its project. */
async function adoptKey(noteStore: NoteStore, key: string): Promise<void> {
  const { vaultFolder } = noteStore;
  const project = await projectFor(
    noteStore,
    path.isAbsolute(key) ? locateProject(key, vaultFolder.machine.userHome).key : key,
  );
  if (noteStore.projects.find(key) ?? project.problem) return;
  await addKey(vaultFolder, project, key);
  noteStore.reloadProjects();
}

export const KEPT_INSIDE = 'kept in its confidential project';

async function confine(noteStore: NoteStore, lesson: Lesson): Promise<void> {
  const home = confidentialHome(noteStore, lesson.learnedIn);
  // A hub that is only being edited must not cost its project's global lessons their scope for good.
  if (!home || home.problem) return;
  await releaseReplaced(noteStore, lesson, home.name);
  const cause = { action: KEPT_INSIDE, automatic: true };
  await setProperties(noteStore, lesson, scopeProperties(noteStore, home, lesson.learnedIn), cause);
}

async function repairProjectLink(noteStore: NoteStore, lesson: Lesson, name: string): Promise<void> {
  const { managed, project: written = '', projectKey } = lesson.filing;
  const named = noteStore.projects.find(name);
  const isLinked = leadsInto('projects', written);
  if (!isLinked && !named && isKey(name)) return adoptKey(noteStore, name);
  if (!isLinked && !(named && managed)) return;

  // Under a dead link, the key tells a hub that was renamed from one that was deleted and must be made again.
  const project = named ?? (await projectFor(noteStore, projectKey ?? name, name));
  const isMoved = managed && projectKey !== undefined && !sameProject(noteStore.projects, projectKey, project.name);
  const isMisdirected = isLinkable(project.path) && nameKey(`${linkTarget(written)}.md`) !== nameKey(project.path);
  if (project.name !== name || isMoved || isMisdirected) {
    await setProperties(noteStore, lesson, scopeProperties(noteStore, project, lesson.learnedIn));
  }
}

/** Keeps each lesson's project link alive, and the lessons of a confidential project inside it. */
export async function repairScopes(noteStore: NoteStore): Promise<void> {
  const pace = pacer();
  for (const lesson of noteStore.lessons.filter(({ project, learnedIn }) => project ?? learnedIn)) {
    await (lesson.project ? repairProjectLink(noteStore, lesson, lesson.project) : confine(noteStore, lesson));
    await pace();
  }
}
