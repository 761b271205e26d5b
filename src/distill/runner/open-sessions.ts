// A session that stays open is cut as soon as it has got past a trap, so that other sessions need not wait for its end.
import { openSliceContext } from '../../capture/captured';
import { listPending, settleCheck, type Pending } from '../../capture/pending';
import { sizeOf } from '../../capture/privacy/session-marks';
import { cutSlices, type Cut } from '../../capture/slice/slicer';
import { readCursor } from '../../capture/transcript/cursors';
import { awaitFinalReply } from '../../capture/transcript/lag';
import { TranscriptReader } from '../../capture/transcript/reader';
import { openNoteStore } from '../../notes/note-store';
import { appliesIn } from '../../notes/projects';
import type { WritableVaultFolder } from '../../vault/writer';
import { trapsIn } from '../recovery';

/** Each cut costs a request, so a trap whose error a lesson already gives can wait for the end of the session. */
async function hasNewTrap(vaultFolder: WritableVaultFolder, { turns, project }: Cut): Promise<boolean> {
  const traps = trapsIn(turns);
  if (traps.length === 0) return false;
  const { served, projects } = await openNoteStore(vaultFolder);
  const errors = served.flatMap((lesson) => (lesson.error && appliesIn(projects, lesson, project) ? lesson.error : []));
  return traps.some(({ text }) => !errors.some((error) => text.includes(error)));
}

async function holdsTrap(vaultFolder: WritableVaultFolder, pending: Pending): Promise<boolean> {
  const { transcript } = pending;
  if (sizeOf(transcript) === 0) return false;
  // The final reply often has the diagnosis.
  await awaitFinalReply(transcript, pending);
  const context = await openSliceContext(vaultFolder);
  const reader = new TranscriptReader(transcript, context.optOuts, readCursor(vaultFolder.machine, transcript));
  for await (const cut of cutSlices(reader, context)) if (await hasNewTrap(vaultFolder, cut)) return true;
  return false;
}

/** Looks at the sessions that a hook has asked to have checked, and makes those due that hold a trap. It calls no model. */
export async function checkOpenSessions(vaultFolder: WritableVaultFolder): Promise<void> {
  for (const pending of listPending(vaultFolder.machine).filter(({ check, due }) => check && !due)) {
    // Capture reports a transcript that cannot be read.
    const due = await holdsTrap(vaultFolder, pending).catch(() => true);
    settleCheck(vaultFolder.machine, pending, due);
  }
}
