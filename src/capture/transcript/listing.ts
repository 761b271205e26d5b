import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, namesIn } from '../../machine/files';
import type { Machine } from '../../machine/machine';
import { pacer } from '../../machine/pace';

export interface TranscriptFile {
  transcript: string;
  size: number;
  modified: number;
}

/** Every session that Claude Code has kept, newest first. Subagents' transcripts are read through their sessions. */
export async function listTranscripts({ claudeDir }: Machine): Promise<TranscriptFile[]> {
  const pace = pacer();
  const projects = path.join(claudeDir, 'projects');
  const files: TranscriptFile[] = [];
  for (const folder of namesIn(projects)) {
    for (const name of namesIn(path.join(projects, folder))) {
      if (!name.endsWith('.jsonl') || name.startsWith('agent-')) continue;
      const transcript = path.join(projects, folder, name);
      const stats = ifPresent(() => fs.statSync(transcript));
      if (stats?.isFile()) files.push({ transcript, size: stats.size, modified: stats.mtimeMs });
      await pace();
    }
  }
  return files.sort((a, b) => b.modified - a.modified);
}
