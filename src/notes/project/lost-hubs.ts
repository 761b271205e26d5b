import { readJson, readText, writeAtomically } from '../../machine/files';
import { readFile } from '../../vault/book';
import { parseMarkdown } from '../../vault/frontmatter';
import type { Library } from '../library';
import { leadsInto } from '../links/link';
import { notesState } from '../note-cache';
import { ensureHub, hubProperties, setHubProperties } from './hub';
import { projectsOf, type Project } from '../projects';

const memoryFile = ({ book }: Library): string => notesState(book, 'projects.json');

/** Notes the projects as they are, for `restoreHubs` to compare with next time. */
export function rememberHubs(library: Library): void {
  const now = JSON.stringify(library.projects.all);
  if (now !== readText(memoryFile(library))) writeAtomically(memoryFile(library), now);
}

/** Whoever clears a hub to be rid of its digest does not mean to unlink its folders, or to lift its protection. */
async function refill(library: Library, hub: Project, { keys, aliases, confidential }: Project): Promise<void> {
  if (hub.keys.length > 0 || keys.length === 0 || hub.problem) return;
  if (Object.keys(parseMarkdown(readFile(library.book, hub.path) ?? '').properties).length > 0) return;
  await setHubProperties(library.book, hub, hubProperties({ keys, aliases, confidential }));
  library.reloadProjects();
}

/**
 * A hub holds what no note does: its project's keys and whether it is confidential. One that was deleted while lessons
 * still name it is made again, and one that was renamed keeps answering to its old name if notes spell that out.
 */
export async function restoreHubs(library: Library): Promise<void> {
  const before = projectsOf(readJson<Project[] | null>(memoryFile(library)) ?? []);
  for (const lost of before.all) {
    const { book, projects } = library;
    const present = projects.find(lost.name);
    if (present) {
      await refill(library, present, lost);
      continue;
    }
    const lessons = library.lessons.filter(({ project }) => project && before.find(project) === lost);
    const renamed = lost.keys.map((key) => projects.find(key)).find((project) => project !== undefined);
    const isSpelledOut = lessons.some(
      ({ project = '', filing }) => !leadsInto('projects', filing.project ?? '') && !projects.find(project),
    );
    if (renamed && isSpelledOut && !renamed.problem) {
      await setHubProperties(book, renamed, {
        aliases: [...new Set([...renamed.aliases, lost.name, ...lost.aliases])],
      });
    } else if (!renamed && lessons.length > 0) {
      const { keys, aliases, confidential } = lost;
      await ensureHub(book, projects, lost.name, { keys, aliases, confidential });
    }
    library.reloadProjects();
  }
}
