import fs from 'node:fs';
import path from 'node:path';
import { transcriptLines } from '../../capture/transcript/formats';
import { namesIn } from '../../machine/files';
import type { Machine } from '../../machine/machine';
import { locateProject } from '../../machine/project-key';
import { stringOf } from '../../text/fields';

function startOf(transcript: string): string[] {
  for (const { fields } of transcriptLines(transcript)) if (stringOf(fields.cwd)) return [stringOf(fields.cwd)];
  return [];
}

/** Two projects can share one of Claude Code's folders, whose name is lossy. Only the sessions in it tell. */
function folderOfSessions({ userHome }: Machine, sessions: string): string | undefined {
  const transcripts = namesIn(sessions).filter((name) => name.endsWith('.jsonl'));
  const folders = [...new Set(transcripts.flatMap((name) => startOf(path.join(sessions, name))))];
  return new Set(folders.map((folder) => locateProject(folder, userHome).key)).size === 1 ? folders[0] : undefined;
}

export const ifRepository = ({ userHome }: Machine, folder: string): string | undefined =>
  folder !== userHome && fs.existsSync(path.join(folder, '.git')) ? folder : undefined;

/** The project that the files in `folder` belong to by where they lie: in Claude Code's memory, or in a repository. */
export function projectFolderOf(machine: Machine, folder: string): string | undefined {
  const [, repository] = /^(.+?)[\\/]\.(?:claude|specstory)(?:[\\/](?:memory|history|rules))?$/.exec(folder) ?? [];
  if (repository) return ifRepository(machine, repository);
  return path.basename(folder) === 'memory' ? folderOfSessions(machine, path.dirname(folder)) : undefined;
}
