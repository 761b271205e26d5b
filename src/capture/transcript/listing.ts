import fs from 'node:fs';
import { ifPresent } from '../../machine/files';
import type { Machine } from '../../machine/machine';
import { pacer } from '../../machine/pace';
import { FORMATS } from './formats';

export interface TranscriptFile {
  transcript: string;
  size: number;
  modified: number;
}

/** Every session that a connected agent has kept, newest first. Subagents' transcripts are read through their sessions. */
export async function listTranscripts(machine: Machine): Promise<TranscriptFile[]> {
  const pace = pacer();
  const files: TranscriptFile[] = [];
  for (const format of FORMATS) {
    for (const transcript of format.list(machine)) {
      const stats = ifPresent(() => fs.statSync(transcript));
      if (stats?.isFile()) files.push({ transcript, size: stats.size, modified: stats.mtimeMs });
      await pace();
    }
  }
  return files.sort((a, b) => b.modified - a.modified);
}
