import { readJson, readText, writeAtomically } from '../../machine/files';
import { readFile } from '../../vault/folder';
import { parseMarkdown } from '../../vault/frontmatter';
import type { NoteStore } from '../note-store';
import { leadsInto } from '../links/link';
import { notesState } from '../note-cache';
import { ensureHub, hubProperties, setHubProperties } from './hub';
import { projectsOf, type Project } from '../projects';

const memoryFile = ({ vaultFolder }: NoteStore): string => notesState(vaultFolder, 'projects.json');

/** Notes the projects as they are, for `restoreHubs` to compare with next time. */
export function rememberHubs(noteStore: NoteStore): void {
  const now = JSON.stringify(noteStore.projects.all);
  if (now !== readText(memoryFile(noteStore))) writeAtomically(memoryFile(noteStore), now);
}

/** Whoever clears a hub to be rid of its digest does not mean to unlink its folders, or to lift its protection. */
async function refill(noteStore: NoteStore, hub: Project, { keys, aliases, confidential }: Project): Promise<void> {
  if (hub.keys.length > 0 || keys.length === 0 || (hub.problem && !hub.isEmpty)) return;
  if (Object.keys(parseMarkdown(readFile(noteStore.vaultFolder, hub.path) ?? '').properties).length > 0) return;
  await setHubProperties(noteStore.vaultFolder, hub, hubProperties({ keys, aliases, confidential }));
  noteStore.reloadProjects();
}

/**
 * A hub holds what no note does: its project's keys and whether it is confidential. One that was deleted while lessons
 * still name it is made again, and one that was renamed keeps answering to its old name if notes spell that out.
 */
export async function restoreHubs(noteStore: NoteStore): Promise<void> {
  const before = projectsOf(readJson<Project[] | null>(memoryFile(noteStore)) ?? []);
  for (const lost of before.all) {
    const { vaultFolder, projects } = noteStore;
    const present = projects.find(lost.name);
    if (present) {
      await refill(noteStore, present, lost);
      continue;
    }
    const lessons = noteStore.lessons.filter(({ project }) => project && before.find(project) === lost);
    const renamed = lost.keys.map((key) => projects.find(key)).find((project) => project !== undefined);
    const isSpelledOut = lessons.some(
      ({ project = '', filing }) => !leadsInto('projects', filing.project ?? '') && !projects.find(project),
    );
    if (renamed && isSpelledOut && !renamed.problem) {
      await setHubProperties(vaultFolder, renamed, {
        aliases: [...new Set([...renamed.aliases, lost.name, ...lost.aliases])],
      });
    } else if (!renamed && lessons.length > 0) {
      const { keys, aliases, confidential } = lost;
      await ensureHub(vaultFolder, projects, lost.name, { keys, aliases, confidential });
    }
    noteStore.reloadProjects();
  }
}
