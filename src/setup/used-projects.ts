import { isMemoryToolFolder } from '../capture/privacy/memory-run';
import { listTranscripts } from '../capture/transcript/listing';
import { transcriptLines } from '../capture/transcript/formats';
import { ifPresent } from '../machine/files';
import type { Machine } from '../machine/machine';
import { pacer } from '../machine/pace';
import { locateProject, type ProjectLocation } from '../machine/project-key';
import { stringOf } from '../text/fields';

/** Enough for a month of heavy use, and few enough to read while a dialog opens. */
const LATEST_SESSIONS = 500;

function folderOf(transcript: string): string {
  for (const { fields } of transcriptLines(transcript)) if (fields.cwd) return stringOf(fields.cwd);
  return '';
}

/** The projects in which a connected agent has been used, the latest first. It reads only where each session began. */
export async function usedProjects(machine: Machine): Promise<ProjectLocation[]> {
  const pace = pacer();
  const folders = new Set<string>();
  const projects = new Map<string, ProjectLocation>();
  for (const { path: transcript } of (await listTranscripts(machine)).slice(0, LATEST_SESSIONS)) {
    const folder = ifPresent(() => folderOf(transcript));
    await pace();
    if (!folder || folders.has(folder) || isMemoryToolFolder(machine, folder)) continue;
    folders.add(folder);
    const project = locateProject(folder, machine.userHome);
    if (!projects.has(project.key)) projects.set(project.key, project);
  }
  return [...projects.values()];
}
