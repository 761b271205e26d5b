import path from 'node:path';
import type { TranscriptFormat, Withdrawn } from '../../capture/transcript/format';
import type { Machine } from '../../machine/machine';
import { ifPresent } from '../../machine/files';
import { stringOf } from '../../text/fields';
import { RolloutDecoder } from './decoder';
import { rolloutLines } from './rollout-file';
import { findRollout, listRollouts, threadIdOf } from './sessions';
import { readThread } from './thread';

function* list({ config }: Machine, isWanted: (folder: string) => boolean): Generator<string> {
  if (!config.codexDir) return;
  for (const file of listRollouts(config.codexDir).filter((file) => isWanted(path.dirname(file)))) {
    const kind = ifPresent(() => readThread(file).kind);
    if (kind === 'user' || kind === 'review') yield file;
  }
}

/** Going back deletes nothing: Codex only notes how many prompts no longer count. */
function* findWithdrawn(file: string, from: number): Generator<undefined, Withdrawn[]> {
  let wentBack = false;
  for (const { bytes } of rolloutLines(file, from)) {
    if ((wentBack = bytes.includes('"thread_rolled_back"'))) break;
    yield;
  }
  if (!wentBack) return [];
  const decoder = new RolloutDecoder(file);
  for (const lines = decoder.lines(0); !lines.next().done;) yield;
  return decoder.withdrawn;
}

export const codexTranscripts: TranscriptFormat = {
  agent: 'codex',
  list,
  sessionIdOf: threadIdOf,
  lines: (file, from, onGap) => new RolloutDecoder(file).lines(from, onGap),
  findWithdrawn,
  subagentFile: ({ details }, parent) => findRollout(stringOf(details?.agentId), parent),
  parentFile: (file) => findRollout(readThread(file).parent, file),
};
