import { claudeCodeTranscripts } from '../../agents/claude-code/transcripts';
import { isRolloutFile } from '../../agents/codex/rollout-file';
import { codexTranscripts } from '../../agents/codex/transcripts';
import type { OnGap } from './file-lines';
import type { TranscriptFormat } from './format';
import type { Line } from './lines';

export { whereNow } from '../../agents/codex/sessions';

export const FORMATS: TranscriptFormat[] = [claudeCodeTranscripts, codexTranscripts];

/** By what the file begins with, since it may have been copied and renamed. */
export const formatOf = (file: string): TranscriptFormat =>
  isRolloutFile(file) ? codexTranscripts : claudeCodeTranscripts;

export const transcriptLines = (file: string, from = 0, onGap?: OnGap): Generator<Line> =>
  formatOf(file).lines(file, from, onGap);
