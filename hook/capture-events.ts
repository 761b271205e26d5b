import { captureTranscript } from '../src/capture/capture';
import { optOutSession } from '../src/capture/privacy/consent';
import { readCursor } from '../src/capture/transcript/cursors';
import { awaitFinalReply } from '../src/capture/transcript/lag';
import { backUpOptOuts } from '../src/capture/privacy/opt-out-records';
import { markPending, readPending, settlePending, type Session } from '../src/capture/pending';
import { saveSession } from '../src/capture/save';
import { sizeOf } from '../src/capture/privacy/session-marks';
import type { Machine } from '../src/machine/machine';
import { clearProblem, reportProblem } from '../src/machine/problems';
import { codeOf, messageOf } from '../src/text/errors';
import { openWritableVaultFolder } from '../src/vault/writer';
import { handledPrompt, type HookEvent, type HookOutput } from './protocol';
import { startRunner } from '../src/setup/start-command';

// The client cancels SessionEnd after 1.5 s. More text than this, or a longer wait, is left to the detached runner.
const QUICK_BYTES = 16 * 1024 * 1024;
const PATIENCE_MS = 200;

const sessionOf = (input: HookEvent): Session => ({
  sessionId: input.session_id,
  transcript: input.transcript_path,
  cwd: input.folder,
});

const reportFailure = (machine: Machine, error: unknown): void =>
  reportProblem(machine, 'capture', `A session is waiting to be captured. ${messageOf(error)}`);

/** The durable mark comes first, so that nothing is lost if this process is killed at any later point. */
async function cut(machine: Machine, session: Session, { ended }: { ended: boolean }): Promise<undefined> {
  const lastStop = readPending(machine, session.sessionId);
  try {
    if (!markPending(machine, { ...session, due: true })) return void (await backUpOptOuts(machine));
    const pending = readPending(machine, session.sessionId);
    const vaultFolder = openWritableVaultFolder(machine);
    const caughtUp = ended && (await awaitFinalReply(session.transcript, lastStop));
    const unread = (pending?.size ?? 0) - (readCursor(machine, session.transcript)?.offset ?? 0);
    if (!pending || unread > QUICK_BYTES) return void startRunner(machine);

    const result = await captureTranscript(vaultFolder, session.transcript, {
      arrival: 'live',
      patienceMs: PATIENCE_MS,
    });
    const hasTranscript = sizeOf(session.transcript) > 0;
    if (result.unreadable && hasTranscript) return void reportFailure(machine, result.skipped);
    if (result.slices.length > 0) startRunner(machine);
    settlePending(machine, pending, { finished: caughtUp || (ended && !hasTranscript && !lastStop?.replyMark) });
    clearProblem(machine, 'capture');
  } catch (error) {
    if (codeOf(error) === 'busy') startRunner(machine);
    else reportFailure(machine, error);
  }
}

export const onSessionEnd = (machine: Machine, input: HookEvent): Promise<undefined> =>
  cut(machine, sessionOf(input), { ended: true });

export const onPreCompact = (machine: Machine, input: HookEvent): Promise<undefined> =>
  cut(machine, sessionOf(input), { ended: false });

async function save(machine: Machine, session: Session): Promise<string> {
  try {
    const { slices, message, wasCaptured } = await saveSession(openWritableVaultFolder(machine), session);
    if (slices.length === 0) return message;
    startRunner(machine);
    if (wasCaptured) return `${message}\nIt had been captured already. /casebook:status shows what it taught.`;
    return `${message}\nCasebook will say what it learned from it, at a later prompt.`;
  } catch (error) {
    markPending(machine, { ...session, due: true });
    reportFailure(machine, error);
    return `Nothing was saved yet. ${messageOf(error)}`;
  }
}

/**
 * The slash command is blocked, and so costs no model call. A phrase lets the turn go on: a blocked prompt would stay in
 * the input box, and a user on a channel such as Telegram sees only what Claude sends back.
 */
export async function onSave(machine: Machine, input: HookEvent): Promise<HookOutput> {
  const message = await save(machine, sessionOf(input));
  if (input.hook_event_name === 'UserPromptExpansion') return { decision: 'block', reason: message };
  return handledPrompt(input, 'save this conversation', message);
}

export async function onOptOut(machine: Machine, input: HookEvent): Promise<HookOutput> {
  optOutSession(machine, input.session_id, input.transcript_path);
  // An error here must not let the command through to the model.
  await backUpOptOuts(machine).catch((error: unknown) => reportProblem(machine, 'capture', messageOf(error)));
  return { decision: 'block', reason: 'Casebook captures nothing more of this session. Slices saved earlier stay.' };
}
