import { appendLine, readJsonLines } from '../../machine/files';
import { isDisabled, statePath, type Machine } from '../../machine/machine';
import { isExcluded, isListed, mayBeExcluded } from './exclusions';
import { isMemoryToolFolder } from './memory-run';
import { readMark, withholdSpan, writeMark } from './session-marks';

export interface PauseEvent {
  event: 'paused' | 'resumed';
  at: string;
}

export const PAUSED = 'Capture is paused. Run `casebook resume` to capture again.';
export const OPTED_OUT = 'Capture is off for this session.';
export const EXCLUDED = 'This project is not captured. See the settings `exclude` and `allow`.';
export const UNPLACED =
  'Its folder is gone, and may have belonged to an excluded project. If it did not, import it with `--project`.';
export const MEMORY_RUN = "This is a memory tool's own run.";

const pauseLog = (machine: Machine): string => statePath(machine, 'pauses.jsonl');

export const readPauses = (machine: Machine): PauseEvent[] => readJsonLines<PauseEvent>(pauseLog(machine));

export const logPause = (machine: Machine, { event, at }: PauseEvent): void =>
  appendLine(pauseLog(machine), JSON.stringify({ event, at }));

export const isPaused = (machine: Machine): boolean => readPauses(machine).at(-1)?.event === 'paused';

export function pauseCapture(machine: Machine): void {
  if (!isPaused(machine)) logPause(machine, { event: 'paused', at: new Date().toISOString() });
}

export function resumeCapture(machine: Machine): void {
  if (isPaused(machine)) logPause(machine, { event: 'resumed', at: new Date().toISOString() });
}

/** Covers everything of the session that is not in the vault yet, and everything that follows. */
export function optOutSession(machine: Machine, sessionId: string, transcript?: string): void {
  const mark = readMark(machine, sessionId);
  const offSince = mark?.offSince ?? new Date().toISOString();
  writeMark(machine, { sessionId, transcript: transcript ?? mark?.transcript, offSince, spans: [] });
}

/** For the hooks of a session that runs with `CASEBOOK_DISABLE=1`, which leaves no trace in its transcript. */
export function markDisabled(
  machine: Machine,
  { sessionId, transcript, ended = false }: { sessionId: string; transcript?: string; ended?: boolean },
): void {
  withholdSpan(machine, sessionId, transcript, ended);
}

/** Why past work in `folder` may not be read. A `project` that is known answers for a folder that is gone. */
export function whyNotCaptured(machine: Machine, folder: string, project?: string): string | undefined {
  if (isExcluded(machine, folder)) return EXCLUDED;
  if (project === undefined) return mayBeExcluded(machine, folder) ? UNPLACED : undefined;
  return isListed(machine, project, machine.config.exclude) ? EXCLUDED : undefined;
}

/** Why a running session may not be captured at this moment. */
export function refusal(machine: Machine, { sessionId, cwd }: { sessionId: string; cwd: string }): string | undefined {
  if (isDisabled(machine.env)) return 'CASEBOOK_DISABLE=1 is set, so nothing is captured.';
  const folders = [...new Set([machine.env.CLAUDE_PROJECT_DIR, cwd])].flatMap((folder) => folder || []);
  if (machine.env.CLAUDE_DISTILL_CHILD || isMemoryToolFolder(machine, cwd)) return MEMORY_RUN;
  if (isPaused(machine)) return PAUSED;
  if (readMark(machine, sessionId)?.offSince) return OPTED_OUT;
  return folders.some((folder) => isExcluded(machine, folder)) ? EXCLUDED : undefined;
}

export const mayCapture = (machine: Machine, session: { sessionId: string; cwd: string }): boolean =>
  refusal(machine, session) === undefined;
