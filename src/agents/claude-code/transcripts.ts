import fs from 'node:fs';
import path from 'node:path';
import type { Call } from '../../capture/transcript/events';
import type { TranscriptFormat } from '../../capture/transcript/format';
import { namesIn, pathsIn } from '../../machine/files';
import type { Machine } from '../../machine/machine';
import { stringOf } from '../../text/fields';
import { readLines } from './lines';
import { findWithdrawn } from './rewinds';

function* list({ claudeDir }: Machine, isWanted: (folder: string) => boolean): Generator<string> {
  for (const folder of pathsIn(path.join(claudeDir, 'projects')).filter(isWanted)) {
    for (const name of namesIn(folder)) {
      if (name.endsWith('.jsonl') && !name.startsWith('agent-')) yield path.join(folder, name);
    }
  }
}

/** Below the session's own folder, or beside the session in older versions. */
function subagentFile({ details, output }: Call, parent: string): string | undefined {
  const id = stringOf(details?.agentId) || /^agentId: (\w+)/m.exec(output)?.[1] || '';
  if (!/^[\w-]{1,100}$/.test(id)) return undefined;
  return [path.join(parent.replace(/\.jsonl$/i, ''), 'subagents'), path.dirname(parent)]
    .map((folder) => path.join(folder, `agent-${id}.jsonl`))
    .find((file) => fs.existsSync(file));
}

export const claudeCodeTranscripts: TranscriptFormat = {
  agent: 'claude-code',
  list,
  sessionIdOf: (file) => path.basename(file, '.jsonl'),
  lines: readLines,
  findWithdrawn,
  subagentFile,
};
